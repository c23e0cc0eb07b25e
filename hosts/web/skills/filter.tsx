import { signal } from "@preact/signals"
import type { SkillSummary } from "../../../core/catalog/skill/summary.js"
import type { Output } from "../backend/backend.js"
import { SearchBox, Select } from "../ui/field.js"
import { words } from "./text.js"

export type Sets = Output<"setList">

/** Outlives the screen, so that coming back finds the list as it was left. */
export const filter = signal({ typed: "", state: "", kind: "", source: "", set: "" })

export const narrow = (part: keyof typeof filter.value) => (value: string) => {
  filter.value = { ...filter.value, [part]: value }
}

/** Undefined once it is removed, which then hides nothing. */
export const chosenSet = (sets: Sets) => sets.find(({ name }) => name === filter.value.set)

/** Whether a skill is in a set, by itself or with its plugin. */
export const isIn = ({ members }: Sets[number]) => {
  const keys = new Set(members.map(({ kind, name }) => `${kind} ${name}`))
  return ({ name, plugin }: SkillSummary) =>
    keys.has(`skill ${name}`) || (plugin !== null && keys.has(`plugin ${plugin}`))
}

/** Whether a skill passes every filter but the typed words. */
export const passesFilters = (sets: Sets) => {
  const [wanted, set] = [filter.value, chosenSet(sets)]
  const inSet = set ? isIn(set) : () => true
  const fits = (part: "state" | "kind" | "source", value: unknown) => ["", String(value)].includes(wanted[part])
  return (skill: SkillSummary) =>
    fits("state", skill.enabled) && fits("kind", skill.kind) && fits("source", skill.source) && inSet(skill)
}

export const Filters = ({ sets }: { sets: Sets }) => {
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
        {sets.length > 0 && (
          <Select
            label={say.set}
            options={[["", say.anySet], ...sets.map(({ name }) => [name, `@${name}`] as const)]}
            value={chosenSet(sets)?.name ?? ""}
            onChange={narrow("set")}
          />
        )}
      </div>
    </>
  )
}
