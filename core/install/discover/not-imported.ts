import type { Skipped } from "../../catalog/plugin/read/draft.js"
import { join, type Listing, relativeTo } from "./listing.js"
import type { EcosystemOffer } from "./offer.js"

interface Wiring {
  readonly what: string
  /** Its fields in a manifest. */
  readonly fields: ReadonlyArray<string>
  /** Its files and folders at the top of a plugin. */
  readonly places: ReadonlyArray<string>
}

const wiring: ReadonlyArray<Wiring> = [
  { what: "MCP configuration", fields: ["mcpServers"], places: [".mcp.json", "mcp.json"] },
  { what: "hooks", fields: ["hooks"], places: ["hooks", "hooks.json"] },
  { what: "agents", fields: ["agents"], places: ["agents"] },
  { what: "apps", fields: ["apps"], places: [".app.json", "apps"] },
  {
    what: "permission rules",
    fields: ["permissions"],
    places: ["settings.json", "permissions.json", ".claude/settings.json"],
  },
  { what: "language servers", fields: ["lspServers"], places: [".lsp.json"] },
  { what: "editor rules", fields: ["rules"], places: ["rules"] },
  { what: "output styles", fields: ["outputStyles"], places: ["output-styles"] },
]

/** Whether a path within a plugin is wiring, which not even a link from a skill brings in. */
export const isWiring = (path: string): boolean =>
  /^\.[^/]*-plugin\//.test(path) ||
  wiring.some(({ places }) => places.some((place) => `${path}/`.startsWith(`${place}/`)))

/** What would wire a plugin into an agent, as files or in its manifest. */
export const wiringOf = (listing: Listing, { path, described, shared }: EcosystemOffer): ReadonlyArray<Skipped> =>
  wiring.flatMap(({ what, fields, places }) => {
    const reason = `Skillbook never imports ${what}.`
    const present = (shared ? [] : places)
      .map((place) => join(path, place))
      .filter((place) => listing.file(place) || listing.filesUnder(place).length > 0)
    const inline = fields
      .filter((field) => described.unused.includes(field))
      .map((field) => join(path, `plugin.json#${field}`))
    return (present.length > 0 ? present : inline).map((path) => ({ path, reason }))
  })

/** Commands that are not where commands are looked for. */
export const misplacedCommands = (
  listing: Listing,
  offer: EcosystemOffer,
  taken: ReadonlySet<string>,
): ReadonlyArray<Skipped> => {
  const reason = "Only Markdown files directly in commands/, or listed by path, are taken as commands."
  const files = offer.shared ? [] : listing.filesUnder(join(offer.path, "commands"))
  return [
    ...files.filter(({ path }) => !taken.has(relativeTo(offer.path, path))).map(({ path }) => path),
    ...(offer.described.unused.includes("commands") ? [join(offer.path, "plugin.json#commands")] : []),
  ].map((path) => ({ path, reason }))
}
