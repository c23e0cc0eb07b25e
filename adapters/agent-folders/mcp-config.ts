import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"
import { findNodeAtLocation } from "jsonc-parser"
import { parse, stringify, TomlError } from "smol-toml"
import { lineAt } from "../../core/catalog/skill/read/body.js"
import { fieldOf, insertFirst, newlineOf, type Problem, parseSettings } from "./json-settings.js"

const NAME = "skillbook"

/** The text with Skillbook among its servers. Text is only ever inserted, and an entry that is there already stays. */
export type AddServer = (text: string, servers: string, entry: object) => Either.Either<string, Problem>

export const addToJson: AddServer = (given, servers, entry) =>
  Either.flatMap(parseSettings(given), ({ text, root }) =>
    Either.map(fieldOf(text, root, servers, "object"), (holder) => {
      if (!holder) return insertFirst(text, root, { [NAME]: entry }, servers)
      return findNodeAtLocation(holder, [NAME]) ? text : insertFirst(text, holder, entry, NAME)
    }),
  )

const readToml = (text: string) =>
  Either.try({
    try: () => parse(text, { integersAsBigInt: "asNeeded" }),
    catch: (cause) => ({ line: cause instanceof TomlError ? cause.line : 1, reason: "this is not valid TOML" }),
  })

export const addToToml: AddServer = (text, servers, entry) =>
  Either.flatMap(readToml(text), (config) => {
    if (Predicate.hasProperty(config[servers], NAME)) return Either.right(text)
    const gap = text === "" ? "" : text.endsWith("\n") ? "\n" : "\n\n"
    const table = `${gap}${stringify({ [servers]: { [NAME]: entry } }).trim()}\n`
    const added = text + table.replaceAll("\n", newlineOf(text))
    return Either.mapBoth(readToml(added), {
      onRight: () => added,
      onLeft: () => ({
        line: lineAt(text, text.indexOf(servers)),
        reason: `${servers} is written inline, so no [${servers}.${NAME}] table can follow it`,
      }),
    })
  })
