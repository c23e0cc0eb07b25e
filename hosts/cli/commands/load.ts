import type { Command } from "commander"
import { call, type InputOf } from "../../../core/app/client.js"
import type { Cli } from "../cli.js"
import { examples, wholeNumber } from "../options.js"

export const register = (program: Command, cli: Cli): void => {
  program
    .command("index")
    .description("print the block for a system prompt: site instructions, then the index of skills")
    .option("--url <url>", "the current page, which brings in its site's instructions and skills")
    .option("--thread <id>", "record it in this thread")
    .option("--budget <chars>", "the most characters for the skills (default: 16000; 0 is no limit)", wholeNumber)
    .addHelpText(
      "after",
      examples("index", "index --url https://example.com/docs", "index --budget 4000 --thread chat-1"),
    )
    .action((options: InputOf<"index">) =>
      cli.run(call("index", options), ({ text, omitted }) => {
        if (text === "") cli.note(omitted > 0 ? "The budget is too small for an index." : "No skill is in the index.")
        return text
      }),
    )

  program
    .command("load <name>")
    .description("give a thread a skill's instructions, once")
    .option("--thread <id>", "the conversation; without it, a new one begins")
    .option("--reload", "give them even if the thread has them, and record that")
    .addHelpText("after", examples("load pdf --thread chat-1", "load pdf --thread chat-1 --reload"))
    .action((name: string, options: { thread?: string; reload?: boolean }) =>
      cli.run(call("load", { name, ...options }), ({ status, name, text, thread }) => {
        if (options.thread === undefined) cli.note(`Began the thread ${thread}. Go on with --thread ${thread}.`)
        return status === "loaded" ? text : `${name} is already loaded in thread ${thread}. Get it again with --reload.`
      }),
    )
}
