import * as Effect from "effect/Effect"
import { call } from "../../../core/app/client.js"
import type { Report } from "../../../core/install/report.js"
import { commandLineOf } from "../../node/command-line.js"
import { ask } from "../ask.js"
import type { Cli } from "../cli.js"
import { placementLines } from "./placements.js"

const isNew = ({ outcome }: { readonly outcome: string }) => outcome === "added" || outcome === "renamed"

/** What an add brought in that cannot be linked yet. What replaces a skill inherits its links. */
export const unlinkedIn = ({ dryRun, skills, plugins }: Report): ReadonlyArray<string> => {
  if (dryRun) return []
  const hasOnlyNewSkills = (id: string) => {
    const own = skills.filter(({ plugin }) => plugin === id)
    return own.length > 0 && own.every(isNew)
  }
  return [
    ...plugins.filter((plugin) => isNew(plugin) && hasOnlyNewSkills(plugin.id)).map(({ id }) => id),
    // Only a runnable skill has a slash in its name, and folders cannot hold one.
    ...skills.filter((skill) => isNew(skill) && !skill.plugin && !skill.name.includes("/")).map(({ name }) => name),
  ]
}

const howToLink = (names: ReadonlyArray<string>) => {
  const command = commandLineOf("link", { ...(names.length > 4 ? { all: true } : { names }), global: true })
  const it = names.length === 1 ? "it" : "them"
  return `No agent has ${it} yet. "${command}" gives ${it} to yours; -a AGENT names one.`
}

const askAndLink = Effect.fnUntraced(function* (cli: Cli, names: ReadonlyArray<string>) {
  const agents = (yield* call("agents", {})).flatMap(({ id, installed }) => (installed ? id : []))
  if (agents.length === 0) return undefined
  const options = [
    { value: "user", label: "Yes, for every project" },
    { value: "project", label: "Yes, in this project only" },
    { value: "no", label: "Not now" },
  ]
  const message = `Link for ${agents.join(", ")}?`
  const answer = yield* ask(cli, (prompts, output) => prompts.select({ message, options, output }))
  return answer === "no" ? undefined : yield* call("link", { names, agents, global: answer === "user" })
})

/** On a terminal, offers to link what was added. Otherwise says how to. */
export const offerLink = async (cli: Cli, names: ReadonlyArray<string>, yes: boolean | undefined): Promise<void> => {
  if (names.length === 0 || cli.server) return
  if (yes || !cli.interactive) return cli.note(howToLink(names))
  return cli.run(askAndLink(cli, names), (result) => {
    cli.warn(result?.warnings ?? [])
    return result ? placementLines("Linked", "in", result.linked).join("\n") : howToLink(names)
  })
}
