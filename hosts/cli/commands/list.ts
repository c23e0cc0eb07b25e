import type { Command } from "commander"
import { call } from "../../../core/app/client.js"
import { storeLocation } from "../../node/home.js"
import { isServer } from "../../node/store.js"
import { thisPlace } from "../../node/this-place.js"
import type { Cli } from "../cli.js"
import { examples } from "../options.js"
import { renderList } from "../skills/render-list.js"

export const register = (program: Command, cli: Cli): void => {
  program
    .command("list")
    .description("list your skills: where each is from, which agents have it, when it was last used")
    .option("--at <position|time>", "as the library was then")
    .addHelpText("after", examples("list", "list --at 12", "list --at 2026-03-01", "list --at 2h"))
    .action(({ at }: { at?: string }) => {
      // A server is told nothing of this machine.
      const use = cli.json ? undefined : isServer(storeLocation(cli.store)) ? {} : thisPlace()
      return cli.run(call("list", { at, use }), (skills) =>
        at && skills.length === 0 ? "The library was empty then." : renderList(skills),
      )
    })
}
