import type { Command } from "commander"
import { OnConflict } from "../../../core/catalog/skill/admit.js"
import { ScriptConsent } from "../../../core/catalog/skill/skill.js"
import { failOnOption } from "../inspect/render.js"
import { choice } from "../options.js"

/** The decisions that bringing anything in may need. */
export const withDecisions = (command: Command): Command =>
  command
    .addOption(choice("--scripts <choice>", "store scripts, or leave them out", ScriptConsent.literals))
    .option("--whole", "take every file of a plugin, with its hooks, MCP servers and subagents")
    .option("--no-whole", "take a plugin without them, and do not ask")
    .addOption(choice("--on-conflict <choice>", "what to do when a name is taken", OnConflict.literals))
    .addOption(failOnOption())
    .option("--ref <ref>", "a branch, tag or commit")
    .option("--dry-run", "show what would happen, and change nothing")
