import { useEffect, useState } from "preact/hooks"
import type { Output } from "../backend/backend.js"
import { announce, change } from "../backend/library.js"
import { Answered, useQuery } from "../backend/query.js"
import { go, href, route } from "../shell/route.js"
import { words as skillWords } from "../skills/text.js"
import { formatMoment } from "../text/format.js"
import { Button, CopyButton } from "../ui/button.js"
import { Dialog } from "../ui/dialog.js"
import { Field, SearchBox, TextField } from "../ui/field.js"
import { matching } from "../ui/matching.js"
import { Empty, NoMatch } from "../ui/notice.js"
import { ItemLink } from "../ui/page.js"
import { Plain } from "../ui/plain.js"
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

type Skill = Output<"list">[number]

/** A plugin's skill changes only with its plugin, whose upgrade or removal can be undone. */
const WayBack = ({ skill: { name, plugin }, at }: { skill: Skill; at: string }) =>
  plugin ? (
    <Button title={words().withPlugin(plugin)} onClick={() => go(href(["history"], { name: plugin }))}>
      {words().pluginHistory}
    </Button>
  ) : (
    <Button onClick={() => restore(name, at)}>{words().restore}</Button>
  )

const PastSkill = ({ skill, at, differs }: { skill: Skill; at: string; differs: boolean }) => (
  <Dialog title={skill.name} wide onClose={() => go(href(["history", at]))}>
    <Answered to={useQuery("show", { name: skill.name, at })}>
      {({ raw }) => (
        <>
          <Plain text={raw} />
          {differs && skill.plugin && <p class="muted">{words().withPlugin(skill.plugin)}</p>}
          <div class="actions">
            <CopyButton text={raw} />
            {differs && <WayBack skill={skill} at={at} />}
          </div>
        </>
      )}
    </Answered>
  </Dialog>
)

/** A time as a datetime-local control holds it: in the browser's zone, which may not be the server's. */
const localTime = (time: string) => {
  const date = new Date(time)
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16) ?? ""
}

/** The list of skills at the position or time in the address, marked with what has become of each. */
export const PastLibrary = ({ at }: { at: string }) => {
  const [chosen, setChosen] = useState(at)
  const [typed, setTyped] = useState("")
  const settled = useSettled(chosen, 120)
  useEffect(() => setChosen(at), [at])
  useEffect(() => void (settled !== at && location.replace(href(["history", settled]))), [settled])
  const isTime = Number.isNaN(Number(chosen))
  const last = useQuery("log", { library: true, limit: 1 }).data?.[0]?.position
  const now = useQuery("list", {}).data
  const digests = now && new Map(now.map(({ id, digest }) => [id, digest]))
  const fateOf = ({ id, digest }: Skill) =>
    !digests || digests.get(id) === digest ? undefined : digests.has(id) ? "changed" : "removed"
  const then = useQuery("list", { at })
  const found = matching(then.data ?? [], typed, ({ name, description }) => [name, description])
  const opened = then.data?.find(({ name }) => name === route.value.query.get("skill"))
  return (
    <div class="workbench">
      <header class="page-head">
        <Button look="quiet" icon="back" label={common().back} onClick={() => go(href(["history"]))} />
        <h1>{words().past}</h1>
      </header>
      <div class="row wrap">
        <div class="headline">
          <Field label={`${words().position} ${isTime ? "" : chosen}`}>
            {(ids) =>
              last !== undefined && (
                <input
                  {...ids}
                  type="range"
                  min={0}
                  max={last}
                  value={isTime ? last : chosen}
                  onInput={(event) => setChosen(event.currentTarget.value)}
                />
              )
            }
          </Field>
        </div>
        <TextField
          label={words().time}
          attributes={{ type: "datetime-local", max: "9999-12-31T23:59" }}
          value={isTime ? localTime(chosen) : ""}
          onInput={(time) => time && setChosen(new Date(time).toISOString())}
        />
      </div>
      <SearchBox label={skillWords().search} value={typed} onInput={setTyped} />
      {opened && <PastSkill skill={opened} at={at} differs={fateOf(opened) !== undefined} />}
      <Answered to={then}>
        {(skills) =>
          skills.length === 0 ? (
            <Empty icon="history" title={words().emptyThen} text={words().emptyThenHint} />
          ) : found.length === 0 ? (
            <NoMatch />
          ) : (
            <>
              <p class="row wrap muted small">
                <strong>{skillWords().summary(skills.length, skills.filter(({ enabled }) => enabled).length)}</strong>
                {Number(at) > 0 && <EventAt position={Number(at)} />}
              </p>
              <div class="card">
                <VirtualList label={skillWords().title} items={found} keyOf={({ id }) => id}>
                  {(skill) => {
                    const { name, description, enabled } = skill
                    const fate = fateOf(skill)
                    return (
                      <>
                        <ItemLink
                          to={href(["history", at], { skill: name })}
                          title={name}
                          aside={enabled ? undefined : skillWords().off}
                          text={description}
                          off={!enabled}
                        />
                        {fate && <span class="badge warning">{words().since[fate]}</span>}
                        {fate && <WayBack skill={skill} at={at} />}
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
