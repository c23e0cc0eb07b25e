import { useMemo } from "preact/hooks"
import type { SkillSummary } from "../../../core/catalog/skill/summary.js"
import { Answered, useQuery } from "../backend/query.js"
import { openImport } from "../import/import-dialog.js"
import { go, href, route } from "../shell/route.js"
import { Button } from "../ui/button.js"
import { lazy } from "../ui/lazy.js"
import { Empty, Failure } from "../ui/notice.js"
import { ItemLink, Split } from "../ui/page.js"
import { common } from "../ui/text.js"
import { VirtualList } from "../ui/virtual-list.js"
import { chosenSet, Filters, filter, passesFilters, type Sets } from "./filter.js"
import { type Row, reasonFor, rowsFor, useSearch } from "./finding.js"
import { SelectionBar, select, selection, Tick } from "./selection.js"
import { removeSet } from "./sets.js"
import { SkillDetail } from "./skill-detail.js"
import { SkillSwitch } from "./skill-switch.js"
import { words } from "./text.js"

const EditScreen = lazy(() => import("../editor/edit-screen.js").then((module) => module.EditScreen))

const SkillRow = ({ skill, matched }: Row) => {
  const { name, kind, plugin, description, enabled } = skill
  return (
    <>
      {selection.value && <Tick skill={skill} />}
      <ItemLink
        to={href(["skills", name])}
        title={kind === "command" ? `/${name}` : name}
        aside={plugin ?? undefined}
        text={description}
        note={matched && reasonFor(matched)}
        off={!enabled}
      />
      <SkillSwitch name={name} on={enabled} />
    </>
  )
}

const Rows = ({ skills, sets }: { skills: ReadonlyArray<SkillSummary>; sets: Sets }) => {
  const { typed, ...others } = filter.value
  const { data: found, failure } = useSearch(typed)
  const [filters, set] = [JSON.stringify(others), chosenSet(sets)]
  const matches = useMemo(() => rowsFor(skills, found), [skills, found])
  const rows = useMemo(() => {
    const passes = passesFilters(sets)
    return matches.filter(({ skill }) => passes(skill))
  }, [matches, filters, sets])
  if (skills.length === 0) return <Empty icon="book" title={words().none} text={words().noneHint} />
  const on = skills.filter(({ enabled }) => enabled).length
  const tally = () => {
    if (!failure && typed.trim() !== (found?.query ?? "")) return words().searching
    return found || rows.length < skills.length ? words().found(rows.length) : words().summary(skills.length, on)
  }
  return (
    <>
      {failure ? (
        <Failure cause={failure} />
      ) : rows.length === 0 ? (
        <Empty
          icon="search"
          title={found ? words().noMatch(found.query) : common().noMatch}
          text={matches.length > 0 ? words().filteredOut(matches.length) : words().noMatchHint}
        />
      ) : (
        <VirtualList
          label={words().title}
          items={rows}
          keyOf={({ skill }) => skill.id}
          rowHeight={found && 78}
          resetOn={`${filters} ${found?.query}`}
          isChosen={({ skill }) => !found && skill.name === route.value.item}
        >
          {(row) => <SkillRow {...row} />}
        </VirtualList>
      )}
      {selection.value ? (
        <SelectionBar skills={skills} shown={rows.map(({ skill }) => skill)} sets={sets} />
      ) : (
        <div class="tally row">
          <p class="grow muted small" aria-live="polite">
            {tally()}
          </p>
          {set && (
            <Button look="quiet" onClick={() => removeSet(set.name)}>
              {words().removeSet}
            </Button>
          )}
          <Button look="quiet" icon="check" onClick={() => select([])}>
            {words().select}
          </Button>
        </div>
      )}
    </>
  )
}

const NO_SETS: Sets = []

const SkillList = () => {
  const answer = useQuery("list", {})
  const sets = useQuery("setList", {}).data ?? NO_SETS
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
      filters={<Filters sets={sets} />}
      isEmpty={answer.data?.length === 0}
      detail={name && <SkillDetail name={name} />}
      unchosen={<Empty icon="book" title={words().unchosen} text={words().choose} />}
    >
      <Answered to={answer}>{(skills) => <Rows skills={skills} sets={sets} />}</Answered>
    </Split>
  )
}

export const Skills = () => {
  const { item, action, query } = route.value
  const path = query.get("file") ?? undefined
  return action ? <EditScreen key={`${item}/${path}`} name={item} path={path} /> : <SkillList />
}
