// What a model is shown before it calls anything. Each agent lets a different amount through, in different places.
import * as Effect from "effect/Effect"
import { call } from "../../core/app/client.js"
import { listSkills, loadSkill, searchSkills } from "../../core/app/tools/tools.js"
import { count } from "../../core/kernel/text.js"
import type { Asker } from "./session.js"

/** Claude Code has cut a tool's description here. */
const LONGEST_DESCRIPTION = 2048
const LONGEST_INSTRUCTIONS_IN_CLAUDE_CODE = 4096
/** Where Codex defers the tools, as it does by default, its model sees only this much of the instructions. */
const LONGEST_INSTRUCTIONS_IN_CODEX = 250

export const plainInstructions =
  "Skillbook holds the user's skills: instructions for particular kinds of work. Before a task, look for a skill that fits with list_skills or search_skills, get it with load_skill, and follow it."

const paragraphs = (...parts: ReadonlyArray<string>) => parts.filter(Boolean).join("\n\n")

/** A text of at most `longest` characters, which `around` makes from as much of the index as fits. */
const withIndex = Effect.fnUntraced(function* (
  longest: number,
  around: (index: string) => string,
  input: { readonly except: ReadonlyArray<string>; readonly namesOnly?: boolean },
) {
  const { text, skills, omitted } = yield* call("index", { ...input, budget: longest - (around("-").length - 1) })
  return { text: around(text), listed: skills.map(({ name }) => name), omitted }
})

const describeLoad = (except: ReadonlyArray<string>) =>
  withIndex(
    LONGEST_DESCRIPTION,
    (index) =>
      paragraphs(
        loadSkill.define().description,
        index,
        `${listSkills.name} gives the full index; ${searchSkills.name} finds any skill by what it does.`,
      ),
    { except },
  )

const forCodex = Effect.fnUntraced(function* (except: ReadonlyArray<string>) {
  const total = (yield* call("loadable", { except })).length
  const lead = `Before any task, call search_skills; if one of the user's ${count(total, "skill")} fits, call load_skill and follow it.`
  const around = (names: string) => `${lead} ${names}`.trimEnd()
  const { text } = yield* withIndex(LONGEST_INSTRUCTIONS_IN_CODEX, around, { except, namesOnly: true })
  return { text: total > 0 ? text : plainInstructions, listed: [] }
})

const forClaudeCode = Effect.fnUntraced(function* (except: ReadonlyArray<string>) {
  const first = yield* describeLoad(except)
  const around = (index: string) =>
    paragraphs(plainInstructions, index && "The description of load_skill lists other skills besides these.", index)
  return yield* withIndex(LONGEST_INSTRUCTIONS_IN_CLAUDE_CODE, around, { except: [...except, ...first.listed] })
})

/** The server's instructions for one agent, and the skills that they describe. */
export const instructionsFor = Effect.fnUntraced(function* ({ agent, inFolders }: Asker) {
  if (agent === "codex") return yield* forCodex(inFolders())
  if (agent === "claude-code") return yield* forClaudeCode(inFolders())
  return { text: plainInstructions, listed: [] }
})

/**
 * The descriptions that carry the index, by tool. That of load_skill has the most used skills. That of search_skills
 * names those that neither it nor the instructions have room for.
 */
export const descriptionsFor = Effect.fnUntraced(function* (asker: Asker, inInstructions: ReadonlyArray<string>) {
  const own = asker.inFolders()
  const first = yield* describeLoad(own)
  const descriptions = new Map([[loadSkill.name, first.text]])
  if (first.omitted === 0) return descriptions
  const around = (names: string) => paragraphs(searchSkills.define().description, names && `Other skills: ${names}`)
  const except = [...own, ...first.listed, ...inInstructions]
  const rest = yield* withIndex(LONGEST_DESCRIPTION, around, { except, namesOnly: true })
  return descriptions.set(searchSkills.name, rest.text)
})
