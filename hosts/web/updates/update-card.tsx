import { useMemo, useState } from "preact/hooks"
import { attempt } from "../ui/attempt.js"
import { Button } from "../ui/button.js"
import { Paged } from "../ui/paged.js"
import { Diff } from "../views/diff.js"
import { Gains } from "../views/gains.js"
import { take, type Update } from "./check.js"
import { ConflictForm } from "./conflict.js"
import { patchesIn } from "./patches.js"
import { words } from "./text.js"

const Patches = ({ diff }: { diff: string }) => (
  <div class="stack tight">
    <Paged items={useMemo(() => patchesIn(diff), [diff])}>
      {(shown) =>
        shown.map(({ path, lines }) =>
          lines.length > 0 ? <Diff key={path} title={path} patch={lines.join("\n")} /> : <code key={path}>{path}</code>,
        )
      }
    </Paged>
  </div>
)

export const UpdateCard = ({ update }: { update: Update }) => {
  const { name, source, from, to, version, movedTo, files, diff, gains = [] } = update
  const [unfolded, setUnfolded] = useState(false)
  const commits = from && to && `${from.slice(0, 7)} → ${to.slice(0, 7)}`
  return (
    <section class="card padded stack" aria-label={name}>
      <div class="row wrap">
        <div class="headline">
          <h2 class="minor">
            {name} {"places" in update && <span class="badge warning">{words().conflict}</span>}
          </h2>
          <p class="muted small">
            {[source, commits, version, movedTo && words().moved(movedTo)].filter(Boolean).join(" · ")}
          </p>
        </div>
        {!("places" in update) && <Button onClick={() => attempt(name, () => take([update]))}>{words().take}</Button>}
      </div>
      {gains.length === 0 ? (
        <p class="muted small">{words().noGains}</p>
      ) : (
        <div class="stack tight">
          <h3>{words().gains}</h3>
          <Gains name={name} findings={gains} />
        </div>
      )}
      {diff && (
        <details onToggle={(event) => setUnfolded(event.currentTarget.open)}>
          <summary>{words().changes(files.length)}</summary>
          {unfolded && <Patches diff={diff} />}
        </details>
      )}
      {"places" in update && <ConflictForm update={update} />}
    </section>
  )
}
