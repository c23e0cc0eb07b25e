import * as Effect from "effect/Effect"
import { PluginToggled, PluginUninstalled } from "../catalog/plugin/events.js"
import { SkillRemoved, SkillToggled } from "../catalog/skill/events.js"
import { lookUp } from "../catalog/skill/find.js"
import { isEnabled } from "../catalog/skill/tables.js"
import { remedy, type Warning } from "../kernel/errors.js"
import type { Fact } from "../ledger/events/definition.js"
import { readCatalog } from "../ledger/library.js"
import type { Catalog } from "../ledger/rows/rows.js"
import { selecting } from "../ledger/rows/selection.js"
import { openProject } from "./lock/open-project.js"
import { keyOf, type Pin } from "./lock/pin.js"
import { isShown } from "./plan/layout.js"
import { pluginSubject, subjectsNamed, switchedOn } from "./plan/subject.js"
import { AgentFolders } from "./port.js"
import { installedPins } from "./tables.js"

/** The rows that `stillPinned` reads. */
export const rowsForPins = (machine: string | undefined, pins: Iterable<Pick<Pin, "name">>) =>
  subjectsNamed(
    machine,
    Array.from(pins, ({ name }) => name),
    { suggest: false },
  )

/** What a pin shows to agents although the library has switched it off. Undefined if the library does not have it. */
const disabledIn = (catalog: Catalog, { kind, name, only, skills = [] }: Pin): ReadonlyArray<string> | undefined => {
  if (kind === "skill") {
    const skill = lookUp(catalog, name)
    return skill && (isEnabled(catalog, skill) ? [] : [name])
  }
  const plugin = pluginSubject(catalog, name)
  if (plugin?.kind !== "plugin") return undefined
  const shown = switchedOn(catalog, plugin)
  if (!shown) return [`plugin ${name}`]
  const off = plugin.members.filter((skill) => !shown.includes(skill)).map((skill) => skill.name)
  return off.filter((one) => skills.some((skill) => skill.name === one && isShown({ only })(skill)))
}

/** A project follows its lock, so a switch in the library does not reach it. `copied`: the pin came from the library. */
export const stillPinned = (catalog: Catalog, project: string, pin: Pin, copied: boolean) => {
  const disabled = disabledIn(catalog, pin)
  if (disabled ? disabled.length === 0 : !copied) return undefined
  const [what, state] = disabled ? [disabled.join(", "), "disabled"] : [pin.name, "no longer"]
  const warning: Warning = {
    code: "still-pinned",
    message: `Agents still see ${what} in the project ${project}: it is ${state} in the library, but pinned there.`,
    remedies: [remedy("take it out, from that project's folder", "unlink", { names: [pin.name] })],
  }
  return { warning, isDisabled: disabled !== undefined }
}

const switchedOffBy = (fact: Fact): ReadonlyArray<string> => {
  if (SkillToggled.is(fact)) return fact.data.enabled ? [] : [fact.data.name]
  if (PluginToggled.is(fact)) return fact.data.enabled ? [] : [fact.data.id]
  if (SkillRemoved.is(fact)) return [fact.data.skill.name]
  return PluginUninstalled.is(fact) ? [fact.data.plugin.id] : []
}

/** A warning for each project on this computer that pins something which these events disable or remove. */
export const pinsLeftBy = Effect.fnUntraced(function* (facts: ReadonlyArray<Fact>) {
  const names = facts.flatMap(switchedOffBy)
  const machine = names.length > 0 ? yield* (yield* AgentFolders).machine : undefined
  if (!machine) return []
  const catalog = yield* readCatalog(subjectsNamed(machine, names, { suggest: false }))
  const prefixes = names.flatMap((name) => [
    `${machine} skill ${name} `,
    `${machine} plugin ${lookUp(catalog, name)?.plugin?.id ?? name} `,
  ])
  const installed = yield* readCatalog(selecting(...prefixes.map((prefix) => installedPins.startingWith(prefix))))
  const warnings: Array<Warning> = []
  for (const row of [...new Set(prefixes)].flatMap((prefix) => installed.startingWith(installedPins, prefix))) {
    // git may have dropped the pin since. A lock that cannot be read is reported by `status` there.
    const project = yield* Effect.orElseSucceed(openProject(row.project), () => undefined)
    const pin = project?.pins.get(keyOf(row))
    const found = pin && stillPinned(catalog, row.project, pin, row.copied)
    if (found) warnings.push(found.warning)
  }
  return warnings
})
