import type { Command } from "commander"
import type { Cli } from "./cli.js"

export interface Group {
  readonly commands: ReadonlyArray<string>
  /** `build` gives the program as it is for another command. */
  readonly load: () => Promise<{
    readonly register: (program: Command, cli: Cli, build: (command?: string) => Promise<Command>) => void
  }>
}

const group = (commands: string, load: Group["load"]): Group => ({ commands: commands.split(" "), load })

/** Start-up is imports, so a run loads only the file of its own command. */
export const groups: ReadonlyArray<Group> = [
  group("add", () => import("./commands/add.js")),
  group("find source", () => import("./commands/find.js")),
  group("list", () => import("./commands/list.js")),
  group("show", () => import("./commands/show.js")),
  group("new edit copy", () => import("./commands/write.js")),
  group("enable disable remove", () => import("./commands/switch.js")),
  group("set", () => import("./commands/set.js")),
  group("export", () => import("./commands/export.js")),
  group("inspect", () => import("./commands/inspect.js")),
  group("validate", () => import("./commands/validate.js")),
  group("test", () => import("./commands/test.js")),
  group("dev", () => import("./commands/dev.js")),
  group("report", () => import("./commands/report.js")),
  group("plugin", () => import("./commands/plugin.js")),
  group("preset", () => import("./commands/preset.js")),
  group("index load", () => import("./commands/load.js")),
  group("search suggest", () => import("./commands/search.js")),
  group("commands command prompt-server", () => import("./commands/slash.js")),
  group("site", () => import("./commands/site.js")),
  group("thread", () => import("./commands/thread.js")),
  group("stats", () => import("./commands/stats.js")),
  group("log", () => import("./commands/log.js")),
  group("diff", () => import("./commands/diff.js")),
  group("undo restore", () => import("./commands/undo.js")),
  group("purge", () => import("./commands/purge.js")),
  group("verify rebuild", () => import("./commands/verify.js")),
  group("backup restore-backup", () => import("./commands/backup.js")),
  group("link unlink status agents", () => import("./commands/link.js")),
  group("adopt install", () => import("./commands/install.js")),
  group("outdated update track", () => import("./commands/update.js")),
  group("sync", () => import("./commands/sync.js")),
  group("follow unfollow", () => import("./commands/follow.js")),
  group("revoke where", () => import("./commands/revoke.js")),
  group("trust untrust runnables pin-key", () => import("./commands/trust.js")),
  group("invoke chain", () => import("./commands/invoke.js")),
  group("keygen publish", () => import("./commands/publish.js")),
  group("mcp", () => import("./commands/mcp.js")),
  group("serve token", () => import("./commands/serve.js")),
  group("review", () => import("./commands/review.js")),
  group("login logout", () => import("./commands/login.js")),
  group("hook", () => import("./commands/hook.js")),
  group("init", () => import("./commands/init.js")),
  group("doctor", () => import("./commands/doctor.js")),
  group("completion", () => import("./commands/completion.js")),
  group("help", () => import("./commands/help.js")),
]
