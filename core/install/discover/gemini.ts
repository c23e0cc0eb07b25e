import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { isRecord, isString } from "effect/Predicate"
import { parseJson } from "../../catalog/plugin/read/json-file.js"
import { hasContent } from "../../catalog/plugin/read/manifest.js"
import { parentOf } from "../../files/tree/path.js"
import type { TreeFile } from "../../files/tree/tree.js"
import { count } from "../../kernel/text.js"
import { loadJson } from "../read/load.js"
import { join, type Listing } from "./listing.js"

const fields = { mcpServers: "MCP servers", excludeTools: "tool exclusions", settings: "settings", themes: "themes" }

/** Says what a Gemini extension has besides skills, if anything. None of that is taken. */
export const leftOutOfExtension = Effect.fnUntraced(function* (listing: Listing, manifest: TreeFile) {
  const json = Either.getOrUndefined(yield* loadJson(manifest, parseJson))
  const written = isRecord(json) ? json : {}
  const at = (path: string) => join(parentOf(manifest.path), path)
  const commands = listing.filesUnder(at("commands")).filter(({ path }) => /\.toml$/i.test(path)).length
  const parts = [
    ...(isRecord(json) ? [] : ["whatever its unreadable manifest sets"]),
    ...[written.contextFileName ?? "GEMINI.md"]
      .flat()
      .filter((path) => isString(path) && listing.file(at(path.replace(/^\.\//, "")))),
    ...(commands > 0 ? [count(commands, "TOML command")] : []),
    ...Object.entries(fields).flatMap(([field, words]) => (hasContent(written[field]) ? [words] : [])),
    ...["hooks", "agents", "policies"].filter((folder) => listing.filesUnder(at(folder)).length > 0),
  ]
  return parts.length === 0
    ? undefined
    : `${manifest.path} describes a Gemini extension, of which these are left out: ${parts.join(", ")}.`
})
