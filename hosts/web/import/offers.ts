import type { Finding } from "../../../core/inspect/finding.js"
import type { Contents, Report } from "../../../core/install/report.js"
import type { Input } from "../backend/backend.js"
import { call } from "../backend/library.js"
import { repeatedNames } from "../ui/matching.js"
import { words } from "./text.js"

export type Request = Input<"add">

export const previewOf = (request: Request): Promise<Report> =>
  call("add", { ...request, dryRun: true, contents: true })

/** A skill, command or plugin in a source. */
export interface Offer {
  readonly name: string
  readonly aside: string
  readonly description: string | undefined
  /** What takes it in `add`. Undefined for what comes only with its plugin. */
  readonly selector: { readonly field: "skills" | "plugins"; readonly value: string } | undefined
  /** Undefined for a remote plugin, which is not read until it is chosen. */
  readonly outcome?: Report["skills"][number]["outcome"]
  readonly contents?: Contents | undefined
  /** A plugin's skills and commands. */
  readonly members: ReadonlyArray<Offer>
  /** A plugin's presets and site instructions. */
  readonly assets: ReadonlyArray<string>
}

type Entry = Report["skills"][number]

const offerOf = ({ name, asked, path, description, outcome, inSource, contents }: Entry, alone: boolean): Offer => ({
  name,
  aside: [outcome === "renamed" && name !== asked && words().was(asked), inSource && path].filter(Boolean).join(" · "),
  description,
  selector: alone ? { field: "skills", value: `./${path}` } : undefined,
  outcome,
  contents,
  members: [],
  assets: [],
})

export const offersIn = ({ plugins, skills, commands, remote }: Report): ReadonlyArray<Offer> => {
  const byPlugin = (entries: Report["skills"]) => Map.groupBy(entries, ({ plugin }) => plugin)
  const [skillsOf, commandsOf] = [byPlugin(skills), byPlugin(commands)]
  const namesakes = repeatedNames(plugins)
  const pluginOffer = (plugin: Report["plugins"][number]): Offer => {
    const { id, name, version, presets, sites } = plugin
    const [own, slashed] = [skillsOf.get(id) ?? [], commandsOf.get(id) ?? []]
    const isAmbiguous = plugin.outcome === "renamed" || namesakes.has(name)
    const holds = words().contents(own.length, slashed.length, presets.length, sites.length)
    // A declared plugin comes only as a whole, and a skill that is one file has no folder to be taken by.
    const comesAlone = (skill: Entry) => plugin.format !== "declared" && !/\.md$/i.test(skill.path)
    return {
      name,
      aside: [isAmbiguous && id, version, holds].filter(Boolean).join(" · "),
      description: plugin.description,
      selector: { field: "plugins", value: id },
      outcome: plugin.outcome,
      contents: plugin.contents,
      members: [
        ...own.map((skill) => offerOf(skill, comesAlone(skill))),
        ...slashed.map((command) => ({ ...offerOf(command, false), name: `/${command.name}` })),
      ],
      assets: [...presets, ...sites],
    }
  }
  return [
    ...plugins.map(pluginOffer),
    ...(skillsOf.get(undefined) ?? []).map((skill) => offerOf(skill, true)),
    ...remote.map(
      ({ id, location, description }): Offer => ({
        name: id,
        aside: words().remote(location),
        description,
        selector: { field: "plugins", value: id },
        members: [],
        assets: [],
      }),
    ),
  ]
}

export const findingsIn = ({ contents, members }: Offer): ReadonlyArray<Finding> => [
  ...(contents?.findings ?? []),
  ...members.flatMap(findingsIn),
]

const entriesOf = ({ plugins, skills, commands }: Report) => [...plugins, ...skills, ...commands]

export const scriptsIn = (report: Report) =>
  entriesOf(report).flatMap(({ name, scripts }) => scripts.map((script) => `${name}: ${script}`))

/** The open conflicts. The skills of a plugin in conflict count only where they have one of their own. */
export const conflictsIn = (report: Report) =>
  entriesOf(report).flatMap(({ outcome, conflict, inSource }) =>
    outcome === "refused" && conflict ? [{ conflict, inSource }] : [],
  )

export const droppedIn = (report: Report) =>
  entriesOf(report).flatMap(({ replaces }) => replaces?.dropped.map((path) => `${replaces.name}: ${path}`) ?? [])
