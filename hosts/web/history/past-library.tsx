import { useState } from "preact/hooks"
import { announce, change } from "../backend/library.js"
import { Answered, useQuery } from "../backend/query.js"
import { go, href } from "../shell/route.js"
import { words as skillWords } from "../skills/text.js"
import { formatMoment } from "../text/format.js"
import { Button } from "../ui/button.js"
import { Field, SearchBox, TextField } from "../ui/field.js"
import { matching } from "../ui/matching.js"
import { Empty } from "../ui/notice.js"
import { ItemLink } from "../ui/page.js"
import { useSettled } from "../ui/settled.js"
import { common } from "../ui/text.js"
import { VirtualList } from "../ui/virtual-list.js"
import { words } from "./text.js"

const restore = async (name: string, to: string) => {
  const restored = await change("restore", { name, to })
  if (restored.changed) announce(words().restored(name), restored)
}

const EventAt = ({ position }: { position: number }) => {
  const [event] = useQuery("log", { library: true, before: position + 1, limit: 1 }).data ?? []
  return <span class="clip">{event && `${formatMoment(event.time)} · ${words().describe(event)}`}</span>
}

/** The list of skills at a position or time, marked with what has become of each. */
export const PastLibrary = ({ start }: { start: string }) => {
  const [position, setPosition] = useState(Number(start) || 0)
  const [time, setTime] = useState("")
  const [typed, setTyped] = useState("")
  // A time is typed in the browser's zone, which may not be the server's.
  const at = useSettled(time ? new Date(time).toISOString() : String(position), 120)
  const last = useQuery("log", { library: true, limit: 1 }).data?.[0]?.position
  const now = useQuery("list", {}).data
  const digests = now && new Map(now.map(({ id, digest }) => [id, digest]))
  const slide = (to: number) => {
    setPosition(to)
    setTime("")
  }
  return (
    <div class="workbench">
      <header class="page-head">
        <Button look="quiet" icon="back" label={common().back} onClick={() => go(href(["history"]))} />
        <h1>{words().past}</h1>
      </header>
      <div class="row wrap">
        <div class="headline">
          <Field label={`${words().position} ${time ? "" : position}`}>
            {(ids) =>
              last !== undefined && (
                <input
                  {...ids}
                  type="range"
                  min={0}
                  max={last}
                  value={position}
                  onInput={(event) => slide(event.currentTarget.valueAsNumber)}
                />
              )
            }
          </Field>
        </div>
        <TextField
          label={words().time}
          attributes={{ type: "datetime-local", max: "9999-12-31T23:59" }}
          value={time}
          onInput={setTime}
        />
      </div>
      <SearchBox label={skillWords().search} value={typed} onInput={setTyped} />
      <Answered to={useQuery("list", { at })}>
        {(skills) =>
          skills.length === 0 ? (
            <Empty icon="history" title={words().emptyThen} text={words().emptyThenHint} />
          ) : (
            <>
              <p class="row wrap muted small">
                <strong>{skillWords().summary(skills.length, skills.filter(({ enabled }) => enabled).length)}</strong>
                {Number(at) > 0 && <EventAt position={Number(at)} />}
              </p>
              <div class="card">
                <VirtualList
                  label={skillWords().title}
                  items={matching(skills, typed, ({ name, description }) => [name, description])}
                  keyOf={({ id }) => id}
                >
                  {({ id, name, description, enabled, digest, plugin }) => {
                    const fate =
                      !digests || digests.get(id) === digest ? undefined : digests.has(id) ? "changed" : "removed"
                    return (
                      <>
                        <ItemLink
                          to={href(["history"], { name })}
                          title={name}
                          aside={enabled ? undefined : skillWords().off}
                          text={description}
                          off={!enabled}
                        />
                        {fate && <span class="badge warning">{words().since[fate]}</span>}
                        {fate && !plugin && <Button onClick={() => restore(name, at)}>{words().restore}</Button>}
                      </>
                    )
                  }}
                </VirtualList>
              </div>
            </>
          )
        }
      </Answered>
    </div>
  )
}
