import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { readBlob, readCard, readFileList } from "../../catalog/content.js"
import type { Card } from "../../catalog/skill/card.js"
import { bodyOf } from "../../catalog/skill/read/body.js"
import type { Skill } from "../../catalog/skill/skill.js"
import { isEnabled, isSwitchedOn } from "../../catalog/skill/tables.js"
import { NotFound } from "../../kernel/errors.js"
import { count, textOf } from "../../kernel/text.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { oneLine } from "../index/skill-index.js"

const MAX_LISTED_FILES = 50

/** Whether a model may find this skill and load it by itself. */
export const isForModel = (skill: Skill, card: Card) => skill.kind === "skill" && card.modelInvocable

export const checkEnabled = (catalog: Catalog, skill: Skill): Either.Either<Skill, NotFound> => {
  if (isEnabled(catalog, skill)) return Either.right(skill)
  const message =
    skill.plugin && isSwitchedOn(catalog, skill)
      ? `${skill.name} belongs to a disabled plugin. The user can turn it on with "skillbook plugin enable ${skill.plugin.id}".`
      : `${skill.name} is disabled. The user can turn it on with "skillbook enable ${skill.name}".`
  return Either.left(new NotFound({ code: "disabled", message }))
}

export const notForModel = ({ name, kind, command }: Skill) => {
  const how = kind === "runnable" ? `with "skillbook invoke ${name}"` : command && `with the command ${command}`
  return new NotFound({
    code: "disabled",
    message: `${name} is not for a model to load.${how ? ` The user can run it ${how}.` : ""}`,
  })
}

const fileNotice = (name: string, paths: ReadonlyArray<string>) => {
  // Shallow files come first, so that one deep folder of assets cannot crowd out the rest.
  const listed = paths.toSorted((a, b) => a.split("/").length - b.split("/").length).slice(0, MAX_LISTED_FILES)
  const rest = paths.length - listed.length
  return [
    `Files of this skill, which read_skill_file gives under the name "${name}":`,
    ...listed.sort().map((path) => `- ${oneLine(path)}`),
    ...(rest > 0 ? [`- and ${count(rest, "more file")}; a folder's path, or ".", lists what it holds`] : []),
  ].join("\n")
}

const instructionsFromBlobs = Effect.fnUntraced(function* (skill: Skill) {
  const files = yield* readFileList(skill.digest, skill.name)
  const card = yield* readCard(skill)
  const entry = files.find(({ path }) => path === card.entry)
  const body = entry ? bodyOf(textOf(yield* readBlob(entry.digest, skill.name))) : card.description
  const others = files.filter((file) => file !== entry).map(({ path }) => path)
  const withFiles = (text: string) =>
    others.length === 0 ? text : `${text.trimEnd()}\n\n---\n${fileNotice(skill.name, others)}\n`
  return { card, body, withFiles }
})

const alreadyRead = () => new Map<string, Effect.Effect.Success<ReturnType<typeof instructionsFromBlobs>>>()

/**
 * What a skill tells a model: its body, and a function that ends a text with the list of its other files.
 * It is read once for each state of the catalog, which a purge changes too.
 */
export const readInstructions = Effect.fnUntraced(function* (catalog: Catalog, skill: Skill) {
  const read = catalog.derive(alreadyRead)
  const instructions = read.get(skill.id) ?? (yield* instructionsFromBlobs(skill))
  read.set(skill.id, instructions)
  return instructions
})

export const servedOf = ({ id, name, digest }: Skill) => ({ id, name, digest })
