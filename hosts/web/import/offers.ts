import type { Report } from "../../../core/install/report.js"
import type { Input } from "../backend/backend.js"
import { words } from "./text.js"

export type Request = Input<"add">

/** One thing in a source that can be taken or left. */
export interface Offer {
  readonly kind: "skills" | "plugins"
  /** What selects it in `add`. */
  readonly key: string
  readonly name: string
  readonly aside: string
  readonly description: string | undefined
  /** Undefined for a remote plugin, which is not read until it is chosen. */
  readonly outcome?: Report["skills"][number]["outcome"]
  readonly assets: ReadonlyArray<string>
}

export const offersIn = ({ plugins, skills, commands, remote }: Report): ReadonlyArray<Offer> => [
  ...plugins.map(({ id, name, version, description, outcome, presets, sites }): Offer => {
    const namesIn = (entries: Report["skills"]) => entries.filter(({ plugin }) => plugin === id).map(({ name }) => name)
    const [own, slashed] = [namesIn(skills), namesIn(commands).map((name) => `/${name}`)]
    const aside = [version, words().contents(own.length, slashed.length, presets.length, sites.length)]
      .filter(Boolean)
      .join(" · ")
    return {
      kind: "plugins",
      key: id,
      name,
      aside,
      description,
      outcome,
      assets: [...own, ...slashed, ...presets, ...sites],
    }
  }),
  ...skills
    .filter(({ plugin }) => plugin === undefined)
    .map(
      ({ name, path, description, outcome, inSource }): Offer => ({
        kind: "skills",
        key: path || name,
        name,
        aside: inSource ? path : "",
        description,
        outcome,
        assets: [],
      }),
    ),
  ...remote.map(
    ({ id, description }): Offer => ({
      kind: "plugins",
      key: id,
      name: id,
      aside: words().remote,
      description,
      assets: [],
    }),
  ),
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
