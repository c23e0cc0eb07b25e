import type { InputOf, OutputOf } from "../../../core/app/client.js"
import { reasonFor } from "../../../core/conversation/search/reason.js"
import { table } from "../table.js"

/** A person who types `/name` or `plugin:name` may mean a command, which a model is never offered. */
export const mayMeanCommand = (query: string): boolean => /^(\/\S+|\S+:\S+)$/.test(query)

export const renderFound = (found: OutputOf<"search">, { all }: Pick<InputOf<"search">, "all"> = {}): string =>
  found.length > 0
    ? table(
        ["name", "matched", "description"],
        found.map(({ name, enabled, matched, description }) => [
          enabled ? name : `${name} (disabled)`,
          reasonFor(matched),
          description,
        ]),
      )
    : `No skill matches.${all ? "" : " With --all, commands and disabled skills are searched too."}`
