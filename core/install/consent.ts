import type { PluginDraft } from "../catalog/plugin/read/draft.js"
import type { Draft } from "../catalog/skill/read/draft.js"
import { isScript } from "../catalog/skill/read/scripts.js"
import type { ScriptConsent } from "../catalog/skill/skill.js"
import type { LoadedFile } from "../files/tree/tree.js"
import { Refused, retryWith } from "../kernel/errors.js"
import { count } from "../kernel/text.js"
import { join } from "./discover/listing.js"
import type { Plan, Planned } from "./plan.js"
import type { Carrier, Wired } from "./questions.js"

export type Consent = typeof ScriptConsent.Type

export const scriptsOf = (files: ReadonlyArray<LoadedFile>): ReadonlyArray<string> =>
  files.filter(isScript).map(({ path }) => path)

const draftsOf = (plan: Plan): ReadonlyArray<Draft> =>
  [...plan.skills, ...plan.plugins.flatMap(({ draft }) => draft.skills)].map(({ draft }) => draft)

export const scriptsIn = (plan: Plan): ReadonlyArray<Carrier> =>
  [...draftsOf(plan), ...plan.plugins.map(({ draft }) => ({ name: `plugin ${draft.id}`, files: draft.files }))]
    .map(({ name, files }) => ({ name, scripts: scriptsOf(files) }))
    .filter(({ scripts }) => scripts.length > 0)

export const needsConsent = (plan: Plan, carriers: ReadonlyArray<Carrier>) => {
  const total = draftsOf(plan).length
  const skills = draftsOf(plan).filter(({ files }) => files.some(isScript)).length
  const plugins = carriers.length - skills
  const who = [
    ...(skills > 0 ? [`${skills} of ${count(total, "skill")}`] : []),
    ...(plugins > 0 ? [count(plugins, "plugin")] : []),
  ]
  const details = carriers.map(({ name, scripts: [first, ...more] }) => ({
    subject: name,
    note: more.length > 0 ? `${first} and ${more.length} more` : `${first}`,
  }))
  const [only] = details.length === 1 ? details : []
  const headline = only ? `${only.subject} carries scripts: ${only.note}` : `${who.join(" and ")} carry scripts`
  return new Refused({
    code: "needs-script-consent",
    message: `${headline}.\nNothing was installed.`,
    details,
    remedies: [retryWith("keep them", { scripts: "keep" }), retryWith("leave them out", { scripts: "drop" })],
  })
}

export const needsWholeConsent = (wired: ReadonlyArray<Wired>) =>
  new Refused({
    code: "needs-confirmation",
    message: `You have not agreed to these hooks, MCP servers and subagents of ${[...new Set(wired.map(({ name }) => name))].join(", ")}. Nothing was changed.`,
    details: wired.flatMap(({ name, lines }) => lines.map((note) => ({ subject: name, note }))),
    remedies: [retryWith("take them", { whole: true })],
  })

/** Every file of a plugin, at its path there. */
export const filesOf = ({ skills, files }: PluginDraft): ReadonlyArray<LoadedFile> => {
  const own = skills.flatMap(({ path, draft, oneFile }) =>
    draft.files.map((file) => ({ ...file, path: oneFile ? path : join(path, file.path) })),
  )
  return [...new Map([...own, ...files].map((file) => [file.path, file])).values()]
}

/** The scripts to ask about. To ask for plugins whole is to take their scripts too. */
export const scriptsToAsk = (plan: Plan, whole: boolean | undefined): ReadonlyArray<Carrier> =>
  scriptsIn({ ...plan, plugins: plan.plugins.filter(({ draft }) => !(whole && draft.whole)) })

/** Applies the user's answer, and notes it on whatever had scripts. */
export const withConsent = (plan: Plan, consent: Consent): Plan => {
  const admit = <D extends Draft | PluginDraft>(draft: D): D =>
    consent === "keep" ? draft : { ...draft, files: draft.files.filter((file) => !isScript(file)) }
  const noted = (drafts: ReadonlyArray<Draft | PluginDraft>) =>
    drafts.some(({ files }) => files.some(isScript)) && { scripts: consent }
  const skill = <P extends { readonly draft: Draft }>(planned: P): P => ({
    ...planned,
    ...noted([planned.draft]),
    draft: admit(planned.draft),
  })
  const plugin = ({ draft, ...planned }: Planned<PluginDraft>): Planned<PluginDraft> => ({
    ...planned,
    ...noted([draft, ...draft.skills.map((placed) => placed.draft)]),
    draft: { ...admit(draft), skills: draft.skills.map(skill) },
  })
  return { ...plan, skills: plan.skills.map(skill), plugins: plan.plugins.map(plugin) }
}
