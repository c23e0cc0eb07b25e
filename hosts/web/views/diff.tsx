import { h } from "preact"
import { useState } from "preact/hooks"
import { Button } from "../ui/button.js"
import { focusable } from "../ui/plain.js"
import { common } from "../ui/text.js"

const page = 400

const tagOf = (line: string) => (line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : "span")

interface Props {
  title: string
  note?: string | undefined
  patch: string
  /** Starts as its title alone, for one of many. */
  folded?: boolean
}

/** One file's unified diff, from its first hunk on. */
export const Diff = ({ title, note, patch, folded = false }: Props) => {
  const [limit, setLimit] = useState(page)
  const all = patch.trimEnd().split("\n")
  const lines = all
    .slice(
      Math.max(
        0,
        all.findIndex((line) => line.startsWith("@@")),
      ),
    )
    .filter(Boolean)
  return (
    <details class="card diff" open={!folded}>
      <summary class="row">
        <code class="grow clip">{title}</code>
        {note && <span class="muted small">{note}</span>}
      </summary>
      <pre {...focusable}>
        {lines
          .slice(0, limit)
          .map((line) =>
            h(
              tagOf(line),
              { class: line.startsWith("@@") ? "muted" : undefined },
              `${line[0]} ${line.slice(1)}`.replace(/^@ @/, "@@"),
            ),
          )}
      </pre>
      {lines.length > limit && (
        <Button look="quiet" onClick={() => setLimit(limit + 5 * page)}>
          {common().showMore}
        </Button>
      )}
    </details>
  )
}
