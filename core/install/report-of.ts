import { skillsOf } from "../catalog/plugin/find.js"
import { describeConflict } from "../catalog/skill/admit.js"
import type { Warning } from "../kernel/errors.js"
import { samePlace, sourceRef } from "../kernel/origin.js"
import type { Catalog } from "../ledger/rows/rows.js"
import { describeHolder, type PluginVerdict } from "./admit-plugins.js"
import { scriptsOf } from "./consent.js"
import type { Judgement } from "./decide.js"
import type { Plan } from "./plan.js"
import type { Report, SkillReport } from "./report.js"
import type { Staged, StagedSkill } from "./stage.js"

type Fate = Pick<typeof SkillReport.Type, "name" | "plugin" | "outcome" | "conflict">

const pluginReport = ({ outcome, plugin, holder, staged: { draft, path } }: PluginVerdict): Report["plugins"] =>
  outcome === "skipped"
    ? []
    : [
        {
          id: plugin.id,
          name: plugin.name,
          version: plugin.version,
          description: draft.description,
          format: plugin.format,
          path,
          outcome,
          conflict: holder && outcome !== "unchanged" ? describeHolder(holder) : undefined,
          scripts: scriptsOf(draft.files),
          presets: plugin.presets.map(({ id }) => `${plugin.id}:${id}`),
          sites: plugin.sites.map(({ pattern }) => pattern),
        },
      ]

const pluginWarnings = ({ outcome, plugin, holder, staged }: PluginVerdict): ReadonlyArray<Warning> => [
  ...staged.draft.warnings,
  ...(outcome === "replaced" && !samePlace(holder.origin, plugin.origin)
    ? [
        {
          code: "source-changed",
          message: `Plugin ${plugin.id} came from ${sourceRef(holder.origin)}, and now comes from ${sourceRef(plugin.origin)}.`,
        },
      ]
    : []),
]

/** What an add did or would do, for `catalog` as it was before. */
export const reportOf = (catalog: Catalog, plan: Plan, staged: Staged, judgement: Judgement): Report => {
  const verdicts = new Map(judgement.skills.map((verdict) => [verdict.prepared.id, verdict]))
  const entries: Record<"skills" | "commands", Array<typeof SkillReport.Type>> = { skills: [], commands: [] }
  const skipped = [...plan.skipped]
  const warnings = [...plan.warnings, ...judgement.plugins.flatMap(pluginWarnings)]

  const note = ({ path, draft, prepared }: StagedSkill, otherwise?: Fate) => {
    const verdict = verdicts.get(prepared.id)
    const conflict = verdict?.conflict && describeConflict(verdict.conflict)
    if (verdict?.outcome === "skipped") return skipped.push({ path: path || draft.name, reason: `${conflict}.` })
    const name = verdict && "skill" in verdict ? verdict.skill.name : draft.name
    const fate = verdict ? { name, plugin: verdict.prepared.plugin?.id, outcome: verdict.outcome, conflict } : otherwise
    if (!fate) return
    const entry = {
      ...fate,
      asked: draft.name,
      description: draft.card.description,
      path,
      scripts: scriptsOf(draft.files),
    }
    entries[draft.kind === "command" ? "commands" : "skills"].push(entry)
    warnings.push(...draft.warnings)
  }

  for (const {
    outcome,
    plugin,
    holder,
    staged: { path, skills },
  } of judgement.plugins) {
    if (outcome === "skipped") {
      skipped.push({ path: path || plugin.id, reason: `The ${describeHolder(holder)}.` })
      continue
    }
    const installed = new Map(skillsOf(catalog, plugin.id).map((skill) => [skill.plugin?.path, skill.name]))
    for (const skill of skills) {
      const name = outcome === "unchanged" ? installed.get(skill.prepared.plugin?.path) : skill.draft.name
      note(skill, name === undefined ? undefined : { name, plugin: plugin.id, outcome })
    }
  }
  for (const skill of staged.skills) note(skill)
  const plugins = judgement.plugins.flatMap(pluginReport)
  return { ...entries, plugins, remote: plan.remote, skipped, warnings, needs: [], dryRun: false }
}
