import type { Skipped } from "../../catalog/plugin/read/draft.js"
import { wiringKinds } from "../../catalog/plugin/wiring.js"
import { join, type Listing, relativeTo } from "./listing.js"
import type { EcosystemOffer } from "./offer.js"

/** What would wire a plugin into an agent, as files or in its manifest. */
export const wiringOf = (listing: Listing, { path, described, shared }: EcosystemOffer): ReadonlyArray<Skipped> =>
  wiringKinds.flatMap(({ what, field, places }) => {
    const reason = shared
      ? `Skillbook never imports ${what} from a folder that plugins share.`
      : `Only a plugin that is taken whole brings ${what}.`
    const present = (shared ? [] : places)
      .map((place) => join(path, place))
      .filter((place) => listing.file(place) || listing.filesUnder(place).length > 0)
    const inline = described.unused.includes(field) ? [join(path, `plugin.json#${field}`)] : []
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
