import { hostname } from "node:os"
import type { Command } from "commander"
import { call, type OutputOf } from "../../../core/app/client.js"
import { someAgents } from "../../../core/delivery/agents/agents.js"
import type { Consent } from "../../../core/install/consent.js"
import { asking } from "../add/questions.js"
import type { Cli } from "../cli.js"
import { choice, examples } from "../options.js"
import { teamLines } from "../team-lines.js"

const scriptAnswers = {
  keep: "Its scripts are kept, later ones too.",
  drop: "Its scripts are left out, later ones too.",
}

const renderFollowed = (cli: Cli, result: OutputOf<"follow">) => {
  const { url, agents, scripts, hasPolicy, reports } = result
  return [
    `Following ${url}, ${agents.length > 0 ? `for ${agents.join(", ")}` : "in no agent's folder, as none was found"}.`,
    ...teamLines(cli, result),
    ...(scripts ? [scriptAnswers[scripts]] : []),
    ...(hasPolicy ? ["Its policy now applies here too."] : []),
    reports
      ? `Reported to the server, now and when it changes: your token's name, this computer's name (${reports.computer}) and random id (${reports.id}), the time, and the name, version and on/off state of each of the team's skills and plugins here. Nothing of your own skills, projects or use is sent.`
      : "Nothing is reported to a repository.",
    '"skillbook sync" refreshes it.',
  ].join("\n")
}

export const register = (program: Command, cli: Cli): void => {
  program
    .command("follow <url>")
    .description("keep a team's skills beside your own, from its server or its synced git repository")
    .option("-a, --agent <id...>", `whose user-level folders get them: ${someAgents}; by default those installed`)
    .addOption(choice("--scripts <answer>", "for the team's scripts, now and later", ["keep", "drop"]))
    .option("-y, --yes", "do not ask about high findings")
    .addHelpText(
      "after",
      examples("follow https://skills.example.com -a claude-code codex", "follow git@github.com:acme/skills.git"),
    )
    .action((url: string, { agent, scripts, yes }: { agent?: Array<string>; scripts?: Consent; yes?: boolean }) =>
      cli.run(
        asking(cli, call("follow", { url: url.trim(), agents: agent, scripts, computer: hostname() }), yes),
        (result) => renderFollowed(cli, result),
      ),
    )

  program
    .command("unfollow [url]")
    .description("take back a team's skills, links and policy, keeping your edits")
    .addHelpText("after", examples("unfollow", "unfollow https://skills.example.com"))
    .action((url: string | undefined) =>
      cli.run(call("unfollow", { url }), (result) =>
        [`No longer following ${result.url}.`, ...teamLines(cli, result)].join("\n"),
      ),
    )
}
