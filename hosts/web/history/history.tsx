import type { ComponentChildren } from "preact"
import { useEffect, useState } from "preact/hooks"
import { undo } from "../backend/library.js"
import { Answered, useQuery, useRead } from "../backend/query.js"
import { go, href, route } from "../shell/route.js"
import { formatClock, formatDay } from "../text/format.js"
import { Button } from "../ui/button.js"
import { Empty, Failure } from "../ui/notice.js"
import { Page } from "../ui/page.js"
import { common } from "../ui/text.js"
import { Diff } from "../views/diff.js"
import { PastLibrary } from "./past-library.js"
import { type Change, readChanges } from "./read-changes.js"
import { words } from "./text.js"

const PAGE = 30
const MOST_LINES = 10

/** The first few of many, and more on request. */
const Few = <Item,>({
  of,
  children,
}: {
  of: ReadonlyArray<Item>
  children: (shown: Array<Item>) => ComponentChildren
}) => {
  const [limit, setLimit] = useState(MOST_LINES)
  return (
    <>
      {children(of.slice(0, limit))}
      {of.length > limit && (
        <Button look="quiet" onClick={() => setLimit(limit + 5 * MOST_LINES)}>
          {common().showMore}
        </Button>
      )}
    </>
  )
}

const ChangeDiff = ({ position, name }: { position: number; name: string | undefined }) => (
  <Answered to={useQuery("diff", { change: position, first: name })}>
    {({ files, assets = [], omitted }) => {
      const all = [...files.map((file) => ({ ...file, path: `${file.skill}/${file.path}` })), ...assets]
      return (
        <>
          {all.length === 0 && <p class="muted small">{words().noDiff}</p>}
          <Few of={all}>
            {(shown) =>
              shown.map(({ path, status, patch }) => (
                <Diff key={path} title={path} note={words().statuses[status]} patch={patch} folded={all.length > 3} />
              ))
            }
          </Few>
          {omitted > 0 && <p class="muted small">{words().omitted(omitted)}</p>}
        </>
      )
    }}
  </Answered>
)

interface MomentProps {
  events: Change
  /** What is known of all changes. */
  log: Awaited<ReturnType<typeof readChanges>>
  name: string | undefined
}

const Moment = ({ events, log, name }: MomentProps) => {
  const [open, setOpen] = useState(false)
  const [failure, setFailure] = useState<unknown>()
  // A refusal describes the library as it was, so it goes with the next change.
  useEffect(() => setFailure(undefined), [log.latest])
  const [first] = events
  const { extent, start = first.position } = first
  const told = events.filter(({ type }) => type !== "ChangeUndone" && type !== "SkillRenamedOnConflict")
  const final = events.find((event) => event.final)
  const undone = log.undone.has(first.change)
  const headline = words().describe(final ?? told[0] ?? first)
  const isLarge = extent && (extent.skills + extent.plugins > 1 || extent.events > events.length + 1)
  const whole = isLarge ? words().extent(extent) : undefined
  return (
    <li class="moment stack tight">
      <div class="row wrap">
        <div class="headline">
          <p>
            {log.undos.has(first.change) && <span class="badge accent">{common().undo}</span>} {headline}{" "}
            {told.length > 1 && <span class="muted">{words().more(told.length - 1)}</span>}{" "}
            {undone && <span class="badge">{words().wasUndone}</span>}
            {final && <span class="badge warning">{words().final}</span>}
          </p>
          {whole && <p class="small">{whole}</p>}
          <p class="muted small">
            {formatClock(first.time)} · {words().by(first.actor.who, first.actor.host)} · #{start}
          </p>
        </div>
        <Button look="quiet" aria-expanded={open} onClick={() => setOpen(!open)}>
          {words().details}
        </Button>
        <Button look="quiet" onClick={() => go(href(["history", String(start - 1)]))}>
          {words().libraryBefore}
        </Button>
        {!final && (
          <Button icon="undo" disabled={undone} onClick={() => undo(first.change, whole ?? headline).catch(setFailure)}>
            {common().undo}
          </Button>
        )}
      </div>
      {failure !== undefined && <Failure cause={failure} />}
      {open && events.length > 1 && (
        <Few of={events}>
          {(shown) => (
            <ul class="muted small">
              {shown.map((event) => (
                <li key={event.position}>{words().describe(event)}</li>
              ))}
            </ul>
          )}
        </Few>
      )}
      {open && <ChangeDiff position={first.position} name={name} />}
    </li>
  )
}

const Timeline = ({ name }: { name: string | undefined }) => {
  const [count, setCount] = useState(PAGE)
  const answer = useRead(String(count), () => readChanges(name, count))
  return (
    <Page
      title={name ? `${words().title}: ${name}` : words().title}
      about={words().about}
      actions={name && <Button onClick={() => go(href(["history"]))}>{words().everything}</Button>}
    >
      <Answered to={answer}>
        {(log) => {
          const { changes, more } = log
          if (changes.length === 0) return <Empty icon="history" title={words().none} text={words().noneHint} />
          const dayOf = ([{ time }]: Change) => formatDay(time)
          return (
            <>
              {[...new Set(changes.map(dayOf))].map((day) => (
                <section key={day} class="stack tight">
                  <h2 class="minor">{day}</h2>
                  <ol>
                    {changes
                      .filter((events) => dayOf(events) === day)
                      .map((events) => (
                        <Moment key={events[0].change} events={events} log={log} name={name} />
                      ))}
                  </ol>
                </section>
              ))}
              {more && <Button onClick={() => setCount(count + PAGE)}>{common().showMore}</Button>}
            </>
          )
        }}
      </Answered>
    </Page>
  )
}

export const History = () => {
  const { item, query } = route.value
  const name = query.get("name") ?? undefined
  return item ? <PastLibrary at={item} /> : <Timeline key={name} name={name} />
}
