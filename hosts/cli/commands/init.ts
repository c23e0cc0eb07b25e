import type { Command } from "commander"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { isHookedAgent } from "../../../adapters/hooks/agents.js"
import { areHooksWorking } from "../../../adapters/hooks/setup.js"
import { call } from "../../../core/app/client.js"
import type { Consent } from "../../../core/install/consent.js"
import type { Warning } from "../../../core/kernel/errors.js"
import { count } from "../../../core/kernel/text.js"
import { skillbookHome, spoolFor } from "../../node/home.js"
import { ask, confirm } from "../ask.js"
import type { Cli } from "../cli.js"
import {
  changesAnything,
  type Differing,
  isFindings,
  labelOf,
  type Outcome,
  type Report,
  renderDiffering,
  renderOutcome,
  renderPlan,
} from "../init/render.js"
import { choice, examples } from "../options.js"
import { inertData } from "../terminal.js"
import { addHooksTo, observeAgents } from "../use.js"

interface Options {
  readonly yes?: boolean
  readonly dryRun?: boolean
  readonly hooks: boolean
  readonly offline?: boolean
  readonly scripts?: Consent | undefined
  readonly keep?: ReadonlyArray<string> | undefined
}

const planFor = Effect.fnUntraced(function* (cli: Cli, { keep, scripts, hooks }: Options) {
  const report = yield* call("init", { dryRun: true, keep, scripts })
  const hookable = hooks ? report.agents.filter(isHookedAgent) : []
  const [spool, place] = [spoolFor(cli.store), { home: skillbookHome(), env: process.env }]
  const lacking = yield* Effect.filter(hookable, (id) => Effect.map(areHooksWorking(id, spool, place), (are) => !are))
  const plan: Outcome = { ...report, hooks: lacking }
  return plan
})

const askAboutScripts = (cli: Cli, scripted: Report["scripted"]) =>
  ask(cli, (prompts, output) => {
    const lines = inertData(scripted).map(
      ({ name, scripts: [first, ...more] }) => `${name}: ${first}${more.length > 0 ? ` and ${more.length} more` : ""}`,
    )
    prompts.log.warn(["These have scripts, which Skillbook never runs but an agent may:", ...lines].join("\n"), {
      output,
    })
    const options = [
      { value: "drop" as const, label: "Leave these skills as they are" },
      { value: "keep" as const, label: "Take them in with their scripts, for every agent" },
    ]
    return prompts.select({ message: `What about ${count(scripted.length, "skill")} with scripts?`, options, output })
  })

/** Gives the id of the version that is to replace the others, or none. */
const askWhichToKeep = (cli: Cli, differing: Differing) => {
  const shown = inertData(differing)
  cli.note(`\n${renderDiffering(shown)}`)
  const options = [
    ...shown.versions.map((version, value) => ({ value, label: labelOf(version) })),
    { value: shown.versions.length, label: "Decide later", hint: "each copy stays as it is" },
  ]
  const message = `Which ${shown.name} should every agent have? Undo brings the others back.`
  return Effect.map(
    ask(cli, (prompts, output) => prompts.select({ message, options, output })),
    (picked) => differing.versions[picked]?.id ?? [],
  )
}

/** The plan, and the options with the user's answers. */
const askAboutPlan = Effect.fnUntraced(function* (cli: Cli, given: Options) {
  let [options, plan] = [given, yield* planFor(cli, given)]
  if (plan.scripted.length > 0 && !options.scripts) {
    options = { ...options, scripts: yield* askAboutScripts(cli, plan.scripted) }
    if (options.scripts === "keep") plan = yield* planFor(cli, options)
  }
  const undecided = plan.differing.filter(({ replaced }) => !replaced)
  const keep = (yield* Effect.forEach(undecided, (differing) => askWhichToKeep(cli, differing))).flat()
  if (keep.length > 0) {
    options = { ...options, keep: [...(options.keep ?? []), ...keep] }
    plan = yield* planFor(cli, options)
  }
  const message = `Add hooks to ${plan.hooks.join(", ")}? They record which skills are used, and no prompts.`
  const withHooks =
    plan.hooks.length > 0 && (yield* ask(cli, (prompts, output) => prompts.confirm({ message, output })))
  return { options, plan: withHooks ? plan : { ...plan, hooks: [] } }
})

const init = Effect.fnUntraced(function* (cli: Cli, given: Options) {
  const asks = cli.interactive && !given.yes
  const { options, plan } = asks
    ? yield* askAboutPlan(cli, given)
    : { options: given, plan: yield* planFor(cli, given) }
  if (!cli.json) {
    cli.progress.clear()
    process.stdout.write(`${renderPlan(inertData(plan), { diffs: !asks })}\n\n`)
  }
  if (changesAnything(plan)) yield* confirm(cli, options.yes, "Go ahead with the plan?")

  const { keep, scripts, offline } = options
  const report = yield* call("init", { keep, scripts, offline, fingerprint: plan.fingerprint })
  const [hooks, warnings]: [Array<string>, Array<Warning>] = [[], [...report.warnings]]
  for (const agent of plan.hooks) {
    // The skills are linked by now, so one agent's broken settings fail nothing else.
    const added = yield* Effect.either(addHooksTo(agent, cli.store))
    if (Either.isLeft(added))
      warnings.push({ code: "no-hooks", message: `${agent} got no hooks. ${added.left.message}` })
    else {
      if (added.right.changed) hooks.push(agent)
      warnings.push(...added.right.warnings)
    }
  }
  const { agents, scanned } = yield* observeAgents(cli.store, "all")
  const { skills: use } = yield* call("folderStats", { agents })
  const late = report.skipped.slice(plan.skipped.length)
  warnings.push(
    ...late.map(({ path, reason }) => ({ code: "skipped", message: `${path} was left as it is. ${reason}` })),
    ...scanned.flatMap((scan) => scan.warnings),
  )
  const outcome: Outcome = { ...report, hooks, use, warnings }
  return outcome
})

export const register = (program: Command, cli: Cli): void => {
  program
    .command("init")
    .description("take in your agents' skills, link them for every agent, and show what is used")
    .option("-y, --yes", "carry out the plan; it never stands for --scripts or --keep")
    .option("--dry-run", "show the plan, and change nothing")
    .option("--keep <copy...>", "where copies differ, the one that replaces the others: its path, or library:NAME")
    .addOption(
      choice("--scripts <answer>", "take in skills that have scripts, or leave them as they are", ["keep", "drop"]),
    )
    .option("--no-hooks", "do not add hooks that record use")
    .option("--offline", "do not ask the sources in the skills CLI's lock for their commits")
    .addHelpText("after", examples("init", "init --dry-run", "init -y --scripts keep --no-hooks"))
    .action((options: Options) =>
      options.dryRun
        ? cli.preview(planFor(cli, options), (plan) => renderPlan(plan))
        : cli.run(init(cli, options), (outcome) => {
            cli.warn(outcome.warnings.filter((warning) => !isFindings(warning)))
            return renderOutcome(outcome)
          }),
    )
}
