import * as Arr from "effect/Array"
import { useState } from "preact/hooks"
import { announce, change } from "../backend/library.js"
import { Answered } from "../backend/query.js"
import { attempt } from "../ui/attempt.js"
import { Button } from "../ui/button.js"
import { Select } from "../ui/field.js"
import { Notes } from "../ui/notes.js"
import { Empty } from "../ui/notice.js"
import { Paged } from "../ui/paged.js"
import { type Copy, checkAgain, needsRepair, useCopies } from "./folder-state.js"
import type { Linkable } from "./matrix.js"
import { words } from "./text.js"

type Copies = ReadonlyArray<Copy>

interface Actions {
  readonly adopt: (copies: Copies) => Promise<unknown>
  /** A project is repaired only as a whole. */
  readonly repair?: (copies: Copies) => Promise<unknown>
}

const MOST_PATHS = 5

/** The user's edit to a plugin cannot go into the library, where plugins are read-only. */
const isAdoptable = ({ state, kind, scope }: Copy) =>
  state === "unmanaged" || (state === "edited" && (kind === "skill" || scope === "project"))

const CopyRow = ({ copy, adopt, repair }: { copy: Copy } & Actions) => {
  const { name, state, differences } = copy
  return (
    <li class="row wrap">
      <div class="headline">
        <p>
          <strong>{name}</strong>{" "}
          <span class={`badge ${needsRepair(copy) ? "warning" : ""}`}>{words().states[state]}</span>
        </p>
        {state === "edited" &&
          differences.slice(0, MOST_PATHS).map(({ path, change }) => (
            <p key={path} class="muted small">
              <code>{path}</code> {words().differences[change]}
            </p>
          ))}
        {state === "edited" && differences.length > MOST_PATHS && (
          <p class="muted small">{words().morePaths(differences.length - MOST_PATHS)}</p>
        )}
      </div>
      {isAdoptable(copy) && <Button onClick={() => adopt([copy])}>{words().adopt}</Button>}
      {repair && needsRepair(copy) && <Button onClick={() => repair([copy])}>{words().repair}</Button>}
    </li>
  )
}

const Folder = ({ copies, ...actions }: { copies: Arr.NonEmptyReadonlyArray<Copy> } & Actions) => {
  const [{ folder }] = copies
  const byState = Object.values(Arr.groupBy(copies, ({ state }) => state))
  const unmanaged = copies.filter(({ state }) => state === "unmanaged")
  // Edits are never replaced in bulk.
  const unedited = copies.filter((copy) => needsRepair(copy) && copy.state !== "edited")
  const { adopt, repair } = actions
  return (
    <section class="stack tight" aria-label={folder}>
      <div class="row wrap">
        <div class="headline">
          <h2 class="mono">{folder}</h2>
          <p class="muted small">
            {[
              Arr.dedupe(copies.flatMap(({ agents }) => agents)).join(", "),
              ...byState.map((some) => `${words().states[some[0].state]} ${some.length}`),
            ]
              .filter(Boolean)
              .join(" · ")}
          </p>
        </div>
        {unmanaged.length > 1 && <Button onClick={() => adopt(unmanaged)}>{words().adoptAll(unmanaged.length)}</Button>}
        {repair && unedited.length > 1 && (
          <Button onClick={() => repair(unedited)}>{words().repairAll(unedited.length)}</Button>
        )}
      </div>
      <Paged items={[...copies.filter(needsRepair), ...unmanaged]}>
        {(shown) =>
          shown.length > 0 && (
            <ul class="card rows">
              {shown.map((copy) => (
                <CopyRow key={`${copy.kind} ${copy.name}`} copy={copy} {...actions} />
              ))}
            </ul>
          )
        }
      </Paged>
    </section>
  )
}

interface PlaceProps {
  answer: ReturnType<typeof useCopies>
  linkable: ReadonlyArray<Linkable>
  project?: string
}

/** The user's folders, or those of one project. */
const Place = ({ answer, linkable, project }: PlaceProps) => {
  const [notes, setNotes] = useState<ReadonlyArray<string>>([])
  const adopt = (copies: Copies) =>
    attempt(words().adopt, async () => {
      const done = await change("adopt", { names: copies.map(({ name }) => name), cwd: project }).finally(checkAgain)
      if (done.adopted.length > 0) announce(words().adopted(done.adopted.map(({ name }) => name)), done)
      setNotes([
        ...done.skipped.map(({ path, reason }) => `${path}: ${reason}`),
        ...done.warnings.map(({ message }) => message),
      ])
    })
  const repair = (copies: Copies) =>
    attempt(words().repair, async () => {
      const linksAs = ({ name, kind }: Copy) =>
        linkable.find((one) => one.name === name && one.kind === kind)?.linksAs ?? name
      const work = project ? change("install", { cwd: project }) : change("repair", { names: copies.map(linksAs) })
      const done = await work.finally(checkAgain)
      announce(words().repaired(Arr.dedupe(copies.map(({ name }) => name))), done)
      setNotes(done.warnings.map(({ message }) => message))
    })
  return (
    <Answered to={answer}>
      {({ copies, warnings }) => (
        <>
          <Notes
            title={words().notes}
            tone="warning"
            notes={Arr.dedupe([...notes, ...warnings.map(({ message }) => message)])}
          />
          {copies.length === 0 && <Empty icon="agent" title={words().noCopies} text={words().noCopiesHint} />}
          {copies.some((copy) => needsRepair(copy) || isAdoptable(copy)) && (
            <p class="muted small">{words().explained}</p>
          )}
          {project && copies.some(needsRepair) && (
            <div>
              <Button onClick={() => repair(copies.filter(needsRepair))}>{words().repairProject}</Button>
            </div>
          )}
          {Object.values(Arr.groupBy(copies, ({ folder }) => folder)).map((some) => (
            <Folder key={some[0].folder} copies={some} adopt={adopt} repair={project ? undefined : repair} />
          ))}
        </>
      )}
    </Answered>
  )
}

const Project = (props: Omit<PlaceProps, "answer">) => <Place answer={useCopies(props.project)} {...props} />

interface Props {
  own: PlaceProps["answer"]
  linkable: ReadonlyArray<Linkable>
  projects: ReadonlyArray<string>
}

export const Folders = ({ own, linkable, projects }: Props) => {
  const [project, setProject] = useState("")
  return (
    <>
      <div class="row">
        {projects.length > 0 && (
          <Select
            label={words().place}
            options={[["", words().own], ...projects.map((root) => [root, root] as const)]}
            value={project}
            onChange={setProject}
          />
        )}
        <Button icon="sync" onClick={checkAgain}>
          {words().check}
        </Button>
      </div>
      {project ? (
        <Project key={project} project={project} linkable={linkable} />
      ) : (
        <Place answer={own} linkable={linkable} />
      )}
    </>
  )
}
