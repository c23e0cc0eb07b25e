import { skillsOf } from "../catalog/plugin/find.js"
import { describeConflict } from "../catalog/skill/admit.js"
import type { LoadedFile } from "../files/tree/tree.js"
import { atOrOver } from "../inspect/finding.js"
import { findingsOf, isBinary, reviewTextOf } from "../inspect/findings.js"
import { retryWith, type Warning } from "../kernel/errors.js"
import { samePlace, sourceRef } from "../kernel/origin.js"
import type { Catalog } from "../ledger/rows/rows.js"
import { describePluginConflict, type PluginVerdict } from "./admit-plugins.js"
import type { Judgement, Replacements } from "./conflicts.js"
import { scriptsOf } from "./consent.js"
import type { Plan } from "./plan.js"
import type { Contents, Report, SkillReport } from "./report.js"
import type { Staged, StagedSkill } from "./stage.js"

type Entry = typeof SkillReport.Type

const contentsOf = (files: ReadonlyArray<LoadedFile>, entry?: string): Contents => {
  const findings = findingsOf(files)
  const notable = new Set(atOrOver("medium", findings).map(({ path }) => path))
  const shown = [
    ...files.filter(({ path }) => path === entry),
    ...files.filter((file) => file.path !== entry && notable.has(file.path) && !isBinary(file)),
  ]
  return { findings, texts: shown.map((file) => ({ path: file.path, text: reviewTextOf(file) })) }
}

const pluginEntry = (verdict: PluginVerdict, replacements: Replacements, withContents: boolean): Report["plugins"] => {
  const { outcome, plugin, staged } = verdict
  if (outcome === "skipped") return []
  return [
    {
      id: plugin.id,
      name: plugin.name,
      version: plugin.version,
      ...(plugin.whole && { whole: plugin.whole }),
      description: staged.draft.description,
      format: plugin.format,
      path: staged.path,
      outcome,
      conflict: outcome === "unchanged" ? undefined : describePluginConflict(verdict),
      inSource: verdict.rival && true,
      replaces: replacements.get(verdict),
      scripts: scriptsOf(staged.draft.files),
      ...(withContents && { contents: contentsOf(staged.draft.files) }),
      presets: plugin.presets.map(({ id }) => `${plugin.id}:${id}`),
      sites: plugin.sites.map(({ pattern }) => pattern),
    },
  ]
}

const pluginWarnings = ({ outcome, plugin, holder, staged }: PluginVerdict): ReadonlyArray<Warning> => {
  if (outcome !== "replaced" || samePlace(holder.origin, plugin.origin)) return staged.draft.warnings
  const message = `Plugin ${plugin.id} came from ${sourceRef(holder.origin)}, and now comes from ${sourceRef(plugin.origin)}.`
  return [...staged.draft.warnings, { code: "source-changed", message }]
}

const editsKept = (name: string, path: string): Warning => ({
  code: "edits-kept",
  message: `You have edited ${name}, and the source still has its original. Your edits stay unless you add it by itself.`,
  remedies: [retryWith("go back to the original", { all: false, skills: [path || name], onConflict: "overwrite" })],
})

/** What an add did or would do, for `catalog` as it was before. */
export const reportOf = (
  catalog: Catalog,
  plan: Plan,
  staged: Staged,
  judgement: Judgement,
  replacements: Replacements,
  withContents = false,
): Report => {
  const verdicts = new Map(judgement.skills.map((verdict) => [verdict.prepared.id, verdict]))
  const entries: Record<"skills" | "commands", Array<Entry>> = { skills: [], commands: [] }
  const conflicting: Array<Report["skipped"][number]> = []
  const warnings = [...plan.warnings, ...judgement.plugins.flatMap(pluginWarnings)]

  const list = ({ path, draft }: StagedSkill, result: Omit<Entry, "asked" | "path" | "scripts">) => {
    entries[draft.kind === "command" ? "commands" : "skills"].push({
      ...result,
      asked: draft.name,
      description: draft.card.description,
      path,
      scripts: scriptsOf(draft.files),
      ...(withContents && { contents: contentsOf(draft.files, draft.card.entry) }),
    })
    warnings.push(...draft.warnings)
  }

  const listJudged = (skill: StagedSkill) => {
    const verdict = verdicts.get(skill.prepared.id)
    if (!verdict) return
    const { outcome, prepared } = verdict
    const conflict = verdict.conflict && describeConflict(verdict.conflict, prepared)
    if (outcome === "skipped") return conflicting.push({ path: skill.path || prepared.asked, reason: `${conflict}.` })
    const name = "skill" in verdict ? verdict.skill.name : prepared.asked
    if (outcome === "edited") warnings.push(editsKept(name, skill.path))
    const [inSource, replaces] = [verdict.conflict?.rival && true, replacements.get(verdict)]
    list(skill, { name, plugin: prepared.plugin?.id, outcome, conflict, inSource, replaces })
  }

  for (const verdict of judgement.plugins) {
    const { outcome, plugin, staged } = verdict
    if (outcome === "skipped") {
      conflicting.push({ path: staged.path || plugin.id, reason: `${describePluginConflict(verdict)}.` })
    } else if (outcome === "unchanged") {
      const installed = new Map(skillsOf(catalog, plugin.id).map((skill) => [skill.plugin?.path, skill.name]))
      for (const skill of staged.skills) {
        const name = installed.get(skill.prepared.plugin?.path)
        if (name !== undefined) list(skill, { name, plugin: plugin.id, outcome })
        else conflicting.push({ path: skill.path, reason: "It was left out when its plugin was installed." })
      }
    } else {
      for (const skill of staged.skills) {
        if (outcome !== "refused" || verdicts.get(skill.prepared.id)?.outcome === "refused") listJudged(skill)
        else list(skill, { name: skill.draft.name, plugin: plugin.id, outcome })
      }
    }
  }
  for (const skill of staged.skills) listJudged(skill)
  return {
    ...entries,
    plugins: judgement.plugins.flatMap((verdict) => pluginEntry(verdict, replacements, withContents)),
    remote: plan.remote,
    skipped: [...plan.skipped, ...conflicting],
    notStored: conflicting.map(({ path }) => path),
    warnings,
    needs: [],
    dryRun: false,
  }
}
