import { signal } from "@preact/signals"
import { useMemo } from "preact/hooks"
import type { SkillSummary } from "../../../core/catalog/skill/summary.js"
import { Answered, useQuery } from "../backend/query.js"
import { openImport } from "../import/import-dialog.js"
import { go, href, route } from "../shell/route.js"
import { Button } from "../ui/button.js"
import { SearchBox, Select } from "../ui/field.js"
import { lazy } from "../ui/lazy.js"
import { matching } from "../ui/matching.js"
import { Empty, NoMatch } from "../ui/notice.js"
import { ItemLink, Split } from "../ui/page.js"
import { VirtualList } from "../ui/virtual-list.js"
import { SkillDetail } from "./skill-detail.js"
import { SkillSwitch } from "./skill-switch.js"
import { words } from "./text.js"

const EditScreen = lazy(() => import("../editor/edit-screen.js").then((module) => module.EditScreen))

/** Outlives the screen, so that coming back finds the list as it was left. */
const filter = signal({ typed: "", state: "", kind: "", source: "" })

const narrow = (part: keyof typeof filter.value) => (value: string) => {
  filter.value = { ...filter.value, [part]: value }
}

const Filters = () => {
  const { typed, state, kind, source } = filter.value
  const say = words()
  return (
    <>
      <SearchBox label={say.search} value={typed} onInput={narrow("typed")} />
      <div class="row wrap">
        <Select
          label={say.state}
          options={[
            ["", say.anyState],
            ["true", say.on],
            ["false", say.off],
          ]}
          value={state}
          onChange={narrow("state")}
        />
        <Select
          label={say.kind}
          options={[["", say.anyKind], ...Object.entries(say.kinds)]}
          value={kind}
          onChange={narrow("kind")}
        />
        <Select
          label={say.source}
          options={[["", say.anySource], ...Object.entries(say.sources)]}
          value={source}
          onChange={narrow("source")}
        />
      </div>
    </>
  )
}

const Rows = ({ skills }: { skills: ReadonlyArray<SkillSummary> }) => {
  const current = filter.value
  const shown = useMemo(() => {
    const fits = (wanted: string, value: unknown) => wanted === "" || wanted === String(value)
    const kept = skills.filter(
      ({ enabled, kind, source }) =>
        fits(current.state, enabled) && fits(current.kind, kind) && fits(current.source, source),
    )
    return matching(kept, current.typed, ({ name, description, plugin }) => [name, `${description} ${plugin ?? ""}`])
  }, [skills, current])
  if (skills.length === 0) return <Empty icon="book" title={words().none} text={words().noneHint} />
  const on = skills.filter(({ enabled }) => enabled).length
  return (
    <>
      {shown.length === 0 ? (
        <NoMatch />
      ) : (
        <VirtualList
          label={words().title}
          items={shown}
          keyOf={({ id }) => id}
          resetOn={current}
          isChosen={({ name }) => name === route.value.item}
        >
          {({ name, kind, plugin, description, enabled }) => (
            <>
              <ItemLink
                to={href(["skills", name])}
                title={kind === "command" ? `/${name}` : name}
                aside={plugin ?? undefined}
                text={description}
                off={!enabled}
              />
              <SkillSwitch name={name} on={enabled} />
            </>
          )}
        </VirtualList>
      )}
      <p class="tally muted small" aria-live="polite">
        {shown.length === skills.length ? words().summary(skills.length, on) : words().found(shown.length)}
      </p>
    </>
  )
}

const SkillList = () => {
  const answer = useQuery("list", {})
  const name = route.value.item
  return (
    <Split
      title={words().title}
      actions={
        <>
          <Button icon="plus" aria-label={words().create} onClick={() => go(href(["skills", "", "new"]))}>
            {words().createShort}
          </Button>
          <Button look="primary" icon="upload" onClick={() => openImport()}>
            {words().import}
          </Button>
        </>
      }
      filters={<Filters />}
      isEmpty={answer.data?.length === 0}
      detail={name && <SkillDetail name={name} />}
      unchosen={<Empty icon="book" title={words().unchosen} text={words().choose} />}
    >
      <Answered to={answer}>{(skills) => <Rows skills={skills} />}</Answered>
    </Split>
  )
}

export const Skills = () => {
  const { item, action, query } = route.value
  const path = query.get("file") ?? undefined
  return action ? <EditScreen key={`${item}/${path}`} name={item} path={path} /> : <SkillList />
}
