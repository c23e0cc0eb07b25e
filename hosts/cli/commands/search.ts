import type { Command } from "commander"
import * as Effect from "effect/Effect"
import { call, type InputOf } from "../../../core/app/client.js"
import type { Cli } from "../cli.js"
import { examples, wholeNumber } from "../options.js"
import { mayMeanCommand, renderFound } from "../skills/render-found.js"
import { table } from "../table.js"

const searching = (query: string, options: Omit<InputOf<"search">, "query">) =>
  options.all || !mayMeanCommand(query)
    ? call("search", { query, ...options })
    : Effect.map(call("search", { query, ...options, all: true, limit: 0 }), (found) =>
        found.filter(({ enabled }) => enabled).slice(0, (options.limit ?? 10) || undefined),
      )

export const register = (program: Command, cli: Cli): void => {
  program
    .command("search <words...>")
    .description("find skills in the library by plain words, best first")
    .option("--url <url>", "leave out the skills of other sites")
    .option("--all", "also find plugins' commands and disabled skills")
    .option("--limit <n>", "how many to show (default: 10; 0 is all)", wholeNumber)
    .addHelpText(
      "after",
      examples("search chase an unpaid invoice", "search kuberentes --limit 3", "search /tdd-cycle"),
    )
    .action((words: ReadonlyArray<string>, options: Omit<InputOf<"search">, "query">) =>
      cli.run(searching(words.join(" "), options), (found) => renderFound(found, options)),
    )

  program
    .command("suggest <url>")
    .description("list the skills that ask to be suggested on a page")
    .addHelpText("after", examples("suggest https://www.example.com/post/1"))
    .action((url: string) =>
      cli.run(call("suggest", { url }), (found) =>
        found.length > 0
          ? table(
              ["name", "command", "description"],
              found.map(({ name, command, description }) => [name, command ?? "", description]),
            )
          : "No skill asks to be suggested on that page.",
      ),
    )
}
