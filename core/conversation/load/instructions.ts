import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { readBlob, readCard, readFileList } from "../../catalog/content.js"
import { perLibrary } from "../../catalog/entries.js"
import type { Card } from "../../catalog/skill/card.js"
import { bodyOf } from "../../catalog/skill/read/body.js"
import type { Skill } from "../../catalog/skill/skill.js"
import { isEnabled, isPluginOn, isSwitchedOn } from "../../catalog/skill/tables.js"
import { NotFound, remedy } from "../../kernel/errors.js"
import { count, textOf } from "../../kernel/text.js"
import type { View } from "../../ledger/read/view.js"
import { CATALOG, type Catalog } from "../../ledger/rows/rows.js"
import { oneLine } from "../index/skill-index.js"

const MAX_LISTED_FILES = 50

/** Whether a model may find this skill and load it by itself. */
export const isForModel = (skill: Skill, card: Card) => skill.kind === "skill" && card.modelInvocable

export const checkEnabled = (catalog: Catalog, skill: Skill): Either.Either<Skill, NotFound<"disabled">> => {
  if (isEnabled(catalog, skill)) return Either.right(skill)
  const { name } = skill
  const plugin = skill.plugin && !isPluginOn(catalog, skill.plugin.id) ? skill.plugin.id : undefined
  const off = !isSwitchedOn(catalog, skill)
  return Either.left(
    new NotFound({
      code: "disabled",
      message: off ? `${name} is disabled.` : `${name} belongs to a disabled plugin.`,
      facts: { name, plugin },
      remedies: [
        ...(off ? [remedy("turn it on", "enable", { name })] : []),
        ...(plugin ? [remedy("turn its plugin on", "pluginEnable", { id: plugin })] : []),
      ],
    }),
  )
}

export const notForModel = ({ name, kind, command }: Skill) => {
  const asCommand = command ? [remedy("run it", "command", { line: command })] : []
  return new NotFound({
    code: "disabled",
    message: `${name} is not for a model to load.`,
    facts: { name },
    remedies: kind === "runnable" ? [remedy("run it", "invoke", { skill: name })] : asCommand,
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

export const instructionsFromBlobs = Effect.fnUntraced(function* (skill: Skill) {
  const files = yield* readFileList(skill.digest, skill.name)
  const card = yield* readCard(skill)
  const entry = files.find(({ path }) => path === card.entry)
  const body = entry ? bodyOf(textOf(yield* readBlob(entry.digest, skill.name))) : card.description
  const others = files.filter((file) => file !== entry).map(({ path }) => path)
  const withFiles = (text: string) =>
    others.length === 0 ? text : `${text.trimEnd()}\n\n---\n${fileNotice(skill.name, others)}\n`
  return { card, body, withFiles }
})

type Instructions = Effect.Effect.Success<ReturnType<typeof instructionsFromBlobs>>

const alreadyRead = perLibrary((): { head?: string | undefined; byId: Map<string, Instructions> } => ({
  byId: new Map(),
}))

/**
 * What a skill tells a model: its body, and a function that ends a text with the list of its other files.
 * It is cached until the catalog's next event, so that no text outlasts a purge.
 */
export const readInstructions = Effect.fnUntraced(function* ({ heads }: View, skill: Skill) {
  const [cache, head] = [yield* alreadyRead, heads.get(CATALOG)?.hash]
  if (cache.head !== head) {
    cache.head = head
    cache.byId = new Map()
  }
  const { byId } = cache
  const instructions = byId.get(skill.id) ?? (yield* instructionsFromBlobs(skill))
  byId.set(skill.id, instructions)
  return instructions
})

export const servedOf = ({ id, name, digest }: Skill) => ({ id, name, digest })
