import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { isEnabled, skillsByPlugin } from "../catalog/skill/tables.js"
import { operation } from "../kernel/operation.js"
import { currentCatalog } from "../ledger/library.js"
import type { Catalog } from "../ledger/rows/rows.js"
import { installedReaders, type Reader } from "./agents/user-folders.js"
import { knownProjects } from "./lock/known-projects.js"
import { targetsOf } from "./plan/links.js"
import { lookUpSubject, partsOf, pathInPlugin, type Subject, subjectsOf, switchedOn } from "./plan/subject.js"
import { AgentFolders } from "./port.js"
import { Kind, type Target } from "./tables.js"

const Linkable = Schema.Struct({
  name: Schema.String,
  linksAs: Schema.String.annotations({ description: "The name that links or unlinks just this" }),
  enabled: Schema.Boolean,
  agents: Schema.Array(Schema.String).annotations({ description: "Those that all of it is linked for" }),
})

const agentsOf = (targets: ReadonlyArray<Target>) => Arr.dedupe(targets.flatMap(({ agent }) => agent ?? []))

const byName = (a: { readonly name: string }, b: { readonly name: string }) => (a.name < b.name ? -1 : 1)

const describeLinks = (catalog: Catalog, machine: string | undefined, subject: Subject) => {
  const [{ id, name, kind }, targets] = [subject, targetsOf(catalog, machine, subject)]
  // A name finds a skill before a plugin, and any skill of a plugin stands for all of it.
  const linksAs = [subject, ...partsOf(subject)].find((one) => lookUpSubject(catalog, one.name)?.id === id)?.name
  const parts = partsOf(subject).map((skill) => ({
    name: skill.name,
    linksAs: skillsByPlugin.valuesOf(skill)[0] ?? skill.name,
    enabled: isEnabled(catalog, skill),
    agents: agentsOf(targets.filter(({ only }) => only?.includes(pathInPlugin(skill)) ?? true)),
  }))
  const [enabled, agents] = [switchedOn(catalog, subject) !== undefined, agentsOf(targets.filter(({ only }) => !only))]
  return linksAs === undefined ? [] : [{ name, kind, linksAs, enabled, agents, parts: parts.sort(byName) }]
}

const sharingAmong = (readers: ReadonlyArray<Reader>) =>
  readers.flatMap(({ agent, folders }) => {
    const reads = readers.filter((other) => other.agent !== agent && folders.includes(other.main))
    return reads.length > 0 ? [{ agent, reads: reads.map((other) => other.agent) }] : []
  })

export const listLinks = operation({
  summary: "Say which agents each skill and plugin is linked for, and which projects have pins. It compares no files",
  access: "admin",
  input: Schema.Struct({}),
  output: Schema.Struct({
    linkable: Schema.Array(Schema.Struct({ ...Linkable.fields, kind: Kind, parts: Schema.Array(Linkable) })),
    projects: Schema.Array(Schema.String),
    sharing: Schema.Array(Schema.Struct({ agent: Schema.String, reads: Schema.Array(Schema.String) })).annotations({
      description: "The installed agents that read the folders of others, and so may see what is linked for those",
    }),
  }),
  errors: ["changed-meanwhile", "unsafe-path"],
  run: Effect.fn("listLinks")(function* () {
    const [catalog, machine] = [yield* currentCatalog, yield* (yield* AgentFolders).machine]
    const subjects = [...catalog.derive(subjectsOf).values()].sort(byName)
    return {
      linkable: subjects.flatMap((subject) => describeLinks(catalog, machine, subject)),
      projects: yield* knownProjects,
      sharing: sharingAmong(yield* installedReaders),
    }
  }),
})
