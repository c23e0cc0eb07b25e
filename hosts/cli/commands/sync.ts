import { type Command, Option } from "commander"
import * as Effect from "effect/Effect"
import { attempt } from "../../../adapters/agent-folders/attempt.js"
import { lastBackgroundSync } from "../../../adapters/hooks/background-sync.js"
import { call, type OutputOf } from "../../../core/app/client.js"
import { count } from "../../../core/kernel/text.js"
import type { SyncChange } from "../../../core/sync/changes.js"
import type { SyncConflict } from "../../../core/sync/merge/conflict.js"
import { skillbookHome } from "../../node/home.js"
import { confirm } from "../ask.js"
import type { Cli } from "../cli.js"
import { examples } from "../options.js"
import { printRefreshed } from "../team-lines.js"
import { inertData, paint } from "../terminal.js"

interface Options {
  readonly dryRun?: boolean
  readonly allowSecrets?: boolean
  readonly yes?: boolean
  readonly status?: boolean
  readonly forget?: boolean
}

const MOST_LISTED = 20

const labels: Readonly<Record<string, string>> = { skill: "", sites: "site ", presets: "preset " }

const lineOf = ({ kind, name, change, parts }: SyncChange) => {
  if (kind === "purged") return `  purged   a version of ${name.split(" ")[0]}`
  const detail = parts.length > 0 ? paint.dim(` (${parts.join(", ")})`) : ""
  return `  ${change.padEnd(7)}  ${labels[kind] ?? `${kind} `}${name}${detail}`
}

const listed = (heading: string, changes: ReadonlyArray<SyncChange>, most = MOST_LISTED) => {
  if (changes.length === 0) return []
  const more = changes.length > most ? [`  and ${changes.length - most} more, which --json lists`] : []
  return [`${heading} ${count(changes.length, "change")}:`, ...changes.slice(0, most).map(lineOf), ...more]
}

const conflictLine = ({ kind, name, reason, keptAs }: SyncConflict) => {
  const said = {
    overlap: keptAs
      ? `has two versions. The other is ${keptAs}.`
      : "was changed on both sides, and has the lines of both.",
    name: `is the name of two skills. The other is now ${keptAs}.`,
    removal: "was removed on one side and edited on the other, so it stays.",
    replaced: "has another version in the repository, which is taken. Yours is in the log.",
  }[reason]
  return `${paint.yellow("conflict:")} ${labels[kind] ?? `${kind} `}${name} ${said}`
}

const conflictLines = (conflicts: ReadonlyArray<SyncConflict>) => {
  const copy = conflicts.find(({ kind, keptAs }) => kind === "skill" && keptAs)?.keptAs
  const advice = copy ? [`Copy over what you want to keep, then run "skillbook remove ${copy}".`] : []
  return [...conflicts.map(conflictLine), ...advice]
}

const render = (cli: Cli, { remote, incoming, outgoing, conflicts, warnings, dryRun }: OutputOf<"sync">) => {
  cli.warn(warnings)
  const lines = [
    ...listed(dryRun ? "Would receive" : "Received", incoming, dryRun ? incoming.length : undefined),
    ...listed(dryRun ? "Would send" : "Sent", outgoing, dryRun ? outgoing.length : undefined),
    ...conflictLines(conflicts),
  ]
  const isWhole = !warnings.some(({ code }) => code === "not-synced" || code === "left-in-folder")
  return lines.join("\n") || (isWhole ? `In step with ${remote}.` : `Nothing else to sync with ${remote}.`)
}

const renderStatus = (
  cli: Cli,
  { remote, syncedAt, unsent, conflicts, followed, warnings }: OutputOf<"syncStatus">,
) => {
  cli.warn(warnings)
  const teams = followed.map(({ url, agents }) => `Follows ${url}, for ${agents.join(", ") || "no agent's folder"}.`)
  if (!remote)
    return [...teams, 'This library syncs with no repository. Start with "skillbook sync GIT_URL".'].join("\n")
  const pending = unsent ? listed("Not sent yet,", unsent) : ["What is unsent is not known until the next sync."]
  const heading = `Syncs with ${remote}; the last exchange was at ${syncedAt}.`
  return [
    ...teams,
    heading,
    ...(pending.length > 0 ? pending : ["Nothing is unsent."]),
    ...conflictLines(conflicts),
  ].join("\n")
}

const status = Effect.gen(function* () {
  const background = yield* attempt("read the log of the last sync", () => lastBackgroundSync(skillbookHome()))
  return { ...(yield* call("syncStatus", {})), background }
})

const backgroundLines = ({ background }: Effect.Effect.Success<typeof status>) => {
  if (!background) return []
  const said = background.output || "Nothing so far."
  return [`The last sync at an agent's start said, at ${background.time}:`, said.replace(/^/gm, "  ")]
}

/** A repository that is named may be the wrong one, or public, so what it would get is said first. */
const announce = Effect.fnUntraced(function* (cli: Cli, url: string, { allowSecrets, yes }: Options) {
  const { remote, outgoing } = inertData(yield* call("sync", { url, allowSecrets, dryRun: true }))
  if (outgoing.length === 0) return
  const lines = listed(`Whoever can read ${remote} will see`, outgoing)
  cli.note([...lines, "Project pins, tokens, trust, threads and prompt servers stay on this machine."].join("\n"))
  if (cli.interactive) yield* confirm(cli, yes, "Send them?")
})

const sync = Effect.fnUntraced(function* (cli: Cli, url: string | undefined, options: Options) {
  const { dryRun, allowSecrets } = options
  if (url !== undefined && !dryRun) yield* announce(cli, url, options)
  return yield* call("sync", { url, dryRun, allowSecrets })
})

/** Teams come first, so that no trouble with the user's own repository holds back a revocation. */
const syncAll = Effect.fnUntraced(function* (cli: Cli, url: string | undefined, options: Options) {
  const { dryRun } = options
  const { followed, warnings } = yield* call("refreshTeams", { dryRun })
  cli.warn(inertData(warnings))
  for (const team of inertData(followed)) printRefreshed(cli, team, dryRun)
  const error = followed.find(({ error }) => error)?.error
  if (error) cli.exitWith(1)
  const mayHaveNone = followed.length + warnings.length > 0 && url === undefined
  const own = yield* Effect.catchIf(
    sync(cli, url, options),
    ({ code }) => code === "usage" && mayHaveNone,
    () =>
      Effect.succeed({
        remote: null,
        received: 0,
        sent: 0,
        incoming: [],
        outgoing: [],
        conflicts: [],
        warnings: [],
        dryRun,
      }),
  )
  const refused = own.warnings.some(({ code }) => code === "not-synced")
  if (refused && !error && !dryRun) cli.exitWith(3)
  return {
    ...own,
    received: own.received + followed.flatMap(({ changes }) => changes).length,
    followed,
    policyWarnings: warnings,
    error,
  }
})

export const register = (program: Command, cli: Cli): void => {
  program
    .command("sync [git-url]")
    .description("keep one library on all your machines, through a git repository, and refresh what you follow")
    .option("--dry-run", "show what would come and go, and change nothing")
    .option("--allow-secrets", "send what looks like a secret")
    .option("-y, --yes", "do not ask before the first push")
    .addOption(new Option("--status", "show what is unsent and any open conflict, offline").conflicts("dryRun"))
    .addOption(new Option("--forget", "stop syncing; nothing is removed").conflicts(["dryRun", "status"]))
    .addHelpText("after", examples("sync git@github.com:you/skills.git", "sync", "sync --dry-run", "sync --status"))
    .action((url: string | undefined, options: Options) => {
      if (options.status)
        return cli.preview(status, (found) => [renderStatus(cli, found), ...backgroundLines(found)].join("\n"))
      if (options.forget) {
        return cli.run(call("syncForget", {}), ({ remote }) =>
          remote ? `No longer syncing with ${remote}.` : "This library syncs with no repository.",
        )
      }
      return cli[options.dryRun ? "preview" : "run"](syncAll(cli, url, options), (report) =>
        report.remote === null ? undefined : render(cli, report),
      )
    })
}
