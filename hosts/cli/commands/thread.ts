import type { Command } from "commander"
import { call, type OutputOf } from "../../../core/app/client.js"
import { count } from "../../../core/kernel/text.js"
import type { Cli } from "../cli.js"
import { examples, wholeNumber } from "../options.js"
import { table } from "../table.js"
import { localTime, paint } from "../terminal.js"

type Replay = OutputOf<"threadShow">

const titleOf = ({ type, name, digest, command, reload }: Replay["entries"][number]) => {
  const version = digest ? ` at ${digest.slice("sha256:".length).slice(0, 8)}` : ""
  return {
    index: "index",
    load: `${reload ? "reload" : "load"} ${name}${version}`,
    command: `command ${command ?? name}${version}`,
    fork: `forked from ${name}`,
    reset: "reset: the skills above may be loaded again",
  }[type]
}

const renderReplay = ({ thread, entries }: Replay) =>
  entries
    .map((entry) => {
      const where = entry.thread === thread ? "" : `, in ${entry.thread}`
      const by = entry.agent
        ? `by ${entry.agent} from its folder${entry.project ? `, working in ${entry.project}` : ""}`
        : `${entry.actor.who} via ${entry.actor.host}`
      const note = `#${entry.position}, ${localTime(entry.time)}, ${by}${where}`
      return `${paint.bold(`── ${titleOf(entry)}`)} ${paint.dim(`(${note})`)}\n${entry.text}`.trimEnd()
    })
    .join("\n\n")

export const register = (program: Command, cli: Cli): void => {
  const thread = program
    .command("thread")
    .description("see what each conversation was given")
    .addHelpText(
      "after",
      examples("thread list", "thread show chat-1", "thread fork chat-1 chat-2", "thread reset chat-1"),
    )

  thread
    .command("list")
    .description("list threads, the most recently active first")
    .option("--limit <n>", "how many to show (default: 100; 0 is all)", wholeNumber)
    .action((options: { limit?: number }) =>
      cli.run(call("threadList", options), (threads) => {
        if (threads.length === 0) return "There are no threads yet. One begins when a skill is loaded."
        const rows = threads.map((one) => [one.id, localTime(one.updatedAt), `${one.events}`, one.loaded.join(", ")])
        return table(["thread", "last active", "events", "loaded"], rows)
      }),
    )

  thread
    .command("show <thread>")
    .description("replay each index, load and command, with the exact text served")
    .action((id: string) => cli.run(call("threadShow", { thread: id }), renderReplay))

  thread
    .command("fork <thread> <new>")
    .description("begin a thread that inherits what another has loaded")
    .action((id: string, to: string) =>
      cli.run(
        call("threadFork", { thread: id, to }),
        ({ thread, from, loaded }) => `Forked ${thread} from ${from}, with ${count(loaded.length, "skill")} loaded.`,
      ),
    )

  thread
    .command("reset <thread>")
    .description("let a thread load its skills again, as after its context was compacted")
    .action((id: string) =>
      cli.run(
        call("threadReset", { thread: id }),
        ({ thread, forgotten }) => `Reset ${thread}: ${count(forgotten.length, "skill")} may be loaded again.`,
      ),
    )
}
