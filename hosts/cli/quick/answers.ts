// What `list`, `show` and `search` give, straight from the rows. properties/quick-reads.test.ts holds them equal.
import { type QuickReads, requireOrdinary } from "../../../adapters/sqlite/quick-read.js"
import type { InputOf, OutputOf } from "../../../core/app/client.js"
import { NO_TOTALS, TOTALS, type Totals, USE_TYPES } from "../../../core/app/use/stored-totals.js"
import type { Entry } from "../../../core/catalog/entries.js"
import { bodyOf } from "../../../core/catalog/skill/read/body.js"
import type { Skill } from "../../../core/catalog/skill/skill.js"
import { summarize } from "../../../core/catalog/skill/summarize.js"
import type { Indexed } from "../../../core/conversation/search/postings.js"
import { type Hit, ranking } from "../../../core/conversation/search/ranking.js"
import { DOCUMENTS, PREFIX, partOf, type State } from "../../../core/conversation/search/stored-rows.js"
import { isAround, linkedAgents } from "../../../core/delivery/linked-agents.js"
import type { Installed } from "../../../core/delivery/tables.js"
import type { FileEntry } from "../../../core/files/file-list.js"
import { segment } from "../../../core/ledger/rows/table.js"

const records = <A>(library: QuickReads, prefix: string) =>
  library.catalogRows(prefix).map(({ value }): A => JSON.parse(value))

/** Rows of a later version have another shape. */
const requireOwnRows = (library: QuickReads) => requireOrdinary(library.catalogRows("ledger-rows/").length === 0)

const entryOf = (library: QuickReads, skill: Skill, isOff: (key: string) => boolean): Entry => ({
  skill,
  card: JSON.parse(library.text(skill.card)),
  enabled:
    !isOff(`skill-switch/${segment(skill.id)}`) &&
    !(skill.plugin && isOff(`plugin-switch/${segment(skill.plugin.id)}`)),
})

const switchedOff = (library: QuickReads, prefix: string) =>
  library.catalogRows(prefix).flatMap(({ key, value }) => (value === "false" ? key : []))

export const allSkills = (library: QuickReads): ReadonlyArray<Skill> => {
  requireOwnRows(library)
  return records<Skill>(library, "skill/").sort((a, b) => (a.name < b.name ? -1 : 1))
}

export const list = (library: QuickReads, { use }: Pick<InputOf<"list">, "use">): OutputOf<"list"> => {
  const off = new Set(["skill-switch/", "plugin-switch/"].flatMap((prefix) => switchedOff(library, prefix)))
  const entries = allSkills(library).map((skill) => entryOf(library, skill, (key) => off.has(key)))
  if (!use) return entries.map(summarize)

  const [stored] = library.indexRows(TOTALS)
  const totals: Totals = stored ? JSON.parse(stored.value) : NO_TOTALS
  requireOrdinary(!USE_TYPES.some((type) => library.hasEventAfter(totals.position, type)))
  const own = segment(`${use.machine} `)
  const agentsOf = linkedAgents(entries, {
    links: records(library, `link/${own}`),
    pins: records<Installed & { project: string }>(library, `pin/${own}`)
      .filter(isAround(use.folder ?? ""))
      .map(({ pin }) => JSON.parse(library.text(pin))),
    plugins: records(library, "plugin/"),
  })
  return entries.map((entry) =>
    Object.assign(summarize(entry), {
      agents: agentsOf(entry),
      lastUsedAt: totals.skills[entry.skill.id]?.lastUsedAt ?? null,
    }),
  )
}

const skillNamed = (library: QuickReads, name: string) => {
  const [built] = library.indexRows("built/")
  requireOrdinary(built && JSON.parse(built.value).head === library.catalogHash())
  return library
    .indexRows(`name/${segment(name)}/`)
    .flatMap(({ key }) => records<Skill>(library, `skill${key.slice(key.lastIndexOf("/"))}`))
    .find((skill) => skill.name === name)
}

export const show = (library: QuickReads, name: string): OutputOf<"show"> => {
  requireOwnRows(library)
  const skill = skillNamed(library, name)
  requireOrdinary(skill && skill.kind !== "runnable")
  const entry = entryOf(library, skill, (key) => switchedOff(library, key).includes(key))
  requireOrdinary(library.catalogRows("revocation/").length === 0)
  const files: ReadonlyArray<FileEntry> = JSON.parse(library.text(skill.digest))
  const raw = library.text(files.find(({ path }) => path === entry.card.entry)?.digest ?? "")
  return { ...summarize(entry), ...entry.card, raw, body: bodyOf(raw.replace(/^\ufeff/, "")), files }
}

/** Only from an index that has every event. The usual way brings it up to date. */
const rankedBy = (library: QuickReads, query: string) => {
  const [stored, base] = ["state", "base"].map((name) => library.indexRows(PREFIX + name)[0]?.value)
  const state: State = JSON.parse(stored ?? "")
  requireOrdinary(state.base === base && state.hash === library.catalogHash())
  const read = (names: ReadonlyArray<string>) =>
    names.flatMap((name) => library.indexRows(`${PREFIX}${name}/`).map(partOf))
  const lists = read([DOCUMENTS]).sort((a, b) => a.first - b.first)
  const documents: Array<Indexed | undefined> = []
  for (const { text } of lists) documents.push(...JSON.parse(text))
  requireOrdinary(documents.length === state.size)
  for (const number of state.removed) documents[number] = undefined

  const lookup = ranking(documents, query)
  let step = lookup.next()
  while (!step.done) step = lookup.next(read(step.value))
  return step.value
}

/** How many hits are looked at for each that is wanted, as some are switched off or are commands. */
const SPARE = 10

export const search = (library: QuickReads, query: string, limit = 10): OutputOf<"search"> => {
  requireOwnRows(library)
  requireOrdinary(library.catalogRows("revocation/").length === 0)
  const { best, explain } = rankedBy(library, query)
  const found: Array<Entry & { readonly hit: Hit }> = []
  const hits = best(limit * SPARE || Infinity)
  for (const hit of hits) {
    const skill = records<Skill>(library, `skill/${segment(hit.id)}`).find(({ id }) => id === hit.id)
    requireOrdinary(skill)
    const entry = entryOf(library, skill, (key) => switchedOff(library, key).includes(key))
    if (entry.enabled && skill.kind === "skill" && entry.card.modelInvocable) found.push({ ...entry, hit })
    if (limit > 0 && found.length === limit) break
  }
  requireOrdinary(found.length === limit || hits.length !== limit * SPARE)
  const matches = explain(found.map(({ hit }) => hit))
  return found.map(({ skill: { name, command, id, kind }, card: { description }, enabled }, n) => {
    return { name, description, command, id, kind, enabled, matched: matches[n] ?? [] }
  })
}
