import { useState } from "preact/hooks"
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
const MOST_FILES = 20

const ChangeDiff = ({ position, name }: { position: number; name: string | undefined }) => {
  const [limit, setLimit] = useState(MOST_FILES)
  return (
    <Answered to={useQuery("diff", { change: position })}>
      {({ files, omitted }) => {
        const shown = files.toSorted((a, b) => Number(b.skill === name) - Number(a.skill === name)).slice(0, limit)
        return (
          <>
            {files.length === 0 && <p class="muted small">{words().noDiff}</p>}
            {shown.map(({ skill, path, status, patch }) => (
              <Diff key={`${skill}/${path}`} title={`${skill}/${path}`} note={words().statuses[status]} patch={patch} />
            ))}
            {files.length > limit && <Button onClick={() => setLimit(limit + MOST_FILES)}>{common().showMore}</Button>}
            {omitted > 0 && <p class="muted small">{words().omitted(omitted)}</p>}
          </>
        )
      }}
    </Answered>
  )
}

const Moment = ({ events, undone, name }: { events: Change; undone: boolean; name: string | undefined }) => {
  const [open, setOpen] = useState(false)
  const [failure, setFailure] = useState<unknown>()
  const [first] = events
  const told = events.filter(({ type }) => type !== "ChangeUndone" && type !== "SkillRenamedOnConflict")
  const last = events.at(-1) ?? first
  const { extent } = first
  const headline = words().describe(told[0] ?? first)
  const isLarge = extent && (extent.skills + extent.plugins > 1 || extent.events > events.length)
  const whole = isLarge ? words().extent(extent) : undefined
  return (
    <li class="moment stack tight">
      <div class="row wrap">
        <div class="headline">
          <p>
            {first.type === "ChangeUndone" && <span class="badge accent">{common().undo}</span>} {headline}{" "}
            {told.length > 1 && <span class="muted">{words().more(told.length - 1)}</span>}{" "}
            {undone && <span class="badge">{words().wasUndone}</span>}
          </p>
          {whole && <p class="small">{whole}</p>}
          <p class="muted small">
            {formatClock(first.time)} · {words().by(first.actor.who, first.actor.host)} · #{first.position}
          </p>
        </div>
        <Button look="quiet" aria-expanded={open} onClick={() => setOpen(!open)}>
          {words().details}
        </Button>
        <Button look="quiet" onClick={() => go(href(["history", String(last.position)]))}>
          {words().libraryThen}
        </Button>
        <Button
          icon="undo"
          disabled={undone}
          onClick={() => undo(first.change, whole ?? headline).then(() => setFailure(undefined), setFailure)}
        >
          {common().undo}
        </Button>
      </div>
      {failure !== undefined && <Failure cause={failure} />}
      {open && events.length > 1 && (
        <ul class="muted small">
          {events.map((event) => (
            <li key={event.position}>{words().describe(event)}</li>
          ))}
        </ul>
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
        {({ changes, more, undone }) => {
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
                        <Moment
                          key={events[0].change}
                          events={events}
                          undone={undone.has(events[0].change)}
                          name={name}
                        />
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
  return item ? <PastLibrary key={item} start={item} /> : <Timeline key={name} name={name} />
}
