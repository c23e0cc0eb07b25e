import type { Command } from "commander"
import type { Cli } from "./cli.js"

export interface Group {
  readonly heading: string
  readonly commands: ReadonlyArray<string>
  /** `build` gives the program as it is for another command. */
  readonly load: () => Promise<{
    readonly register: (program: Command, cli: Cli, build: (command?: string) => Promise<Command>) => void
  }>
}

const group = (heading: string, commands: string, load: Group["load"]): Group => ({
  heading,
  commands: commands.split(" "),
  load,
})

/** Start-up is imports, so a run loads only the file of its own command. */
export const groups: ReadonlyArray<Group> = [
  group("Skills:", "add", () => import("./commands/add.js")),
  group("Skills:", "find source", () => import("./commands/find.js")),
  group("Skills:", "list", () => import("./commands/list.js")),
  group("Skills:", "show", () => import("./commands/show.js")),
  group("Skills:", "new edit copy", () => import("./commands/write.js")),
  group("Skills:", "enable disable remove", () => import("./commands/switch.js")),
  group("Skills:", "set", () => import("./commands/set.js")),
  group("Skills:", "export", () => import("./commands/export.js")),
  group("Skills:", "inspect", () => import("./commands/inspect.js")),
  group("Skills:", "validate", () => import("./commands/validate.js")),
  group("Skills:", "test", () => import("./commands/test.js")),
  group("Skills:", "dev", () => import("./commands/dev.js")),
  group("Skills:", "report", () => import("./commands/report.js")),
  group("Plugins:", "plugin", () => import("./commands/plugin.js")),
  group("Plugins:", "preset", () => import("./commands/preset.js")),
  group("What a model sees:", "index load", () => import("./commands/load.js")),
  group("What a model sees:", "search suggest", () => import("./commands/search.js")),
  group("What a model sees:", "commands command prompt-server", () => import("./commands/slash.js")),
  group("What a model sees:", "site", () => import("./commands/site.js")),
  group("What a model sees:", "thread", () => import("./commands/thread.js")),
  group("What a model sees:", "stats", () => import("./commands/stats.js")),
  group("History:", "log", () => import("./commands/log.js")),
  group("History:", "diff", () => import("./commands/diff.js")),
  group("History:", "undo restore", () => import("./commands/undo.js")),
  group("History:", "purge", () => import("./commands/purge.js")),
  group("History:", "verify rebuild", () => import("./commands/verify.js")),
  group("History:", "backup restore-backup", () => import("./commands/backup.js")),
  group("Agent folders:", "link unlink status agents", () => import("./commands/link.js")),
  group("Agent folders:", "adopt install", () => import("./commands/install.js")),
  group("Agent folders:", "outdated update track", () => import("./commands/update.js")),
  group("Machines and teams:", "sync", () => import("./commands/sync.js")),
  group("Machines and teams:", "follow unfollow", () => import("./commands/follow.js")),
  group("Machines and teams:", "revoke where", () => import("./commands/revoke.js")),
  group("Runnable skills:", "trust untrust runnables pin-key", () => import("./commands/trust.js")),
  group("Runnable skills:", "invoke chain", () => import("./commands/invoke.js")),
  group("Publishing:", "keygen publish", () => import("./commands/publish.js")),
  group("Serving:", "mcp", () => import("./commands/mcp.js")),
  group("Serving:", "serve token", () => import("./commands/serve.js")),
  group("Serving:", "review", () => import("./commands/review.js")),
  group("Serving:", "login logout", () => import("./commands/login.js")),
  group("Setup:", "hook", () => import("./commands/hook.js")),
  group("Setup:", "init", () => import("./commands/init.js")),
  group("Setup:", "doctor", () => import("./commands/doctor.js")),
  group("Setup:", "completion", () => import("./commands/completion.js")),
]
