import type { Command } from "commander"
import { call, type OutputOf } from "../../../core/app/client.js"
import type { Cli } from "../cli.js"
import { examples } from "../options.js"
import { table } from "../table.js"

export const listed = (members: OutputOf<"setAdd">["added"]): string =>
  members.map(({ name, kind }) => (kind === "plugin" ? `${name} (plugin)` : name)).join(", ")

export const register = (program: Command, cli: Cli): void => {
  const set = program
    .command("set")
    .description("name a group of skills and plugins, to use as @SET")
    .addHelpText("after", examples("set add frontend react-patterns css-review", "link @frontend", "disable @frontend"))

  set
    .command("add <set> <names...>")
    .description("add skills and plugins to a set, making it if it is new")
    .action((typed: string, names: Array<string>) =>
      cli.run(call("setAdd", { set: typed, names }), ({ set, added }) =>
        added.length > 0 ? `Added ${listed(added)} to @${set}.` : `Nothing to add: already in @${set}.`,
      ),
    )

  set
    .command("remove <set> [names...]")
    .description("take them out of a set, or without names remove the set; they stay in the library")
    .action((typed: string, names: Array<string>) =>
      cli.run(call("setRemove", { set: typed, ...(names.length > 0 && { names }) }), ({ set, removed }) =>
        removed.length > 0 ? `Took ${listed(removed)} out of @${set}.` : `None of those is in @${set}.`,
      ),
    )

  set
    .command("list")
    .description("list the sets and their members")
    .action(() =>
      cli.run(call("setList", {}), (sets) =>
        sets.length === 0
          ? 'There are no sets. Make one with "skillbook set add SET NAME...".'
          : table(
              ["set", "members"],
              sets.map(({ name, members }) => [`@${name}`, listed(members) || "(all removed from the library)"]),
            ),
      ),
    )
}
