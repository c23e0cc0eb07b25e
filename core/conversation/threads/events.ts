import * as Schema from "effect/Schema"
import { Digest } from "../../kernel/digest.js"
import { count } from "../../kernel/text.js"
import { defineEvent } from "../../ledger/events/definition.js"
import { loadedSkills, Served, versionOf } from "./tables.js"

const thread = Schema.String

/** Exactly what the model was given. */
const text = Digest

const inThread = {
  scope: "machine",
  undoAccess: "write",
  opposite: () => ({ final: "loads and commands are a record of what happened" }),
} as const

const entersContext = ({ id, name, digest }: Served) =>
  loadedSkills.put(versionOf({ id, name, digest }), { id, name, digest })

export const IndexServedInThread = defineEvent(
  "IndexServedInThread",
  Schema.Struct({ thread, text, listed: Schema.Number, omitted: Schema.Number }),
)({
  ...inThread,
  project: () => [],
  serves: ({ text }) => ({ text, of: "index" }),
  describe: ({ thread, listed }) => ({
    summary: `gave thread ${thread} an index of ${count(listed, "skill")}`,
    names: [],
  }),
})

/** `reload` is set where the thread had this version already. `window` is the client's id for its context. */
export const SkillLoadedInThread = defineEvent(
  "SkillLoadedInThread",
  Schema.Struct({ thread, ...Served.fields, text, reload: Schema.Boolean, window: Schema.optional(Schema.String) }),
)({
  ...inThread,
  project: (skill) => [entersContext(skill)],
  concerns: ({ id }) => [id],
  serves: ({ text, id, name, digest }) => ({ text, of: { id, name, digest } }),
  describe: ({ thread, name, reload }) => ({
    summary: `${reload ? "reloaded" : "loaded"} ${name} in thread ${thread}`,
    names: [name],
  }),
})

/** Without `skill`, the text came from a prompt server. */
export const CommandRunInThread = defineEvent(
  "CommandRunInThread",
  Schema.Struct({ thread, command: Schema.String, skill: Schema.optional(Served), text }),
)({
  ...inThread,
  project: ({ skill }) => (skill ? [entersContext(skill)] : []),
  concerns: ({ skill }) => (skill ? [skill.id] : []),
  serves: ({ text, skill }) => skill && { text, of: skill },
  describe: ({ thread, command, skill }) => ({
    summary: `ran ${command} in thread ${thread}`,
    names: skill ? [skill.name] : [],
  }),
})

/** A thread begins as a copy of the first `version` events of another, which had these skills loaded. */
export const ThreadForked = defineEvent(
  "ThreadForked",
  Schema.Struct({ thread, from: Schema.String, version: Schema.Number, loaded: Schema.Array(Served) }),
)({
  ...inThread,
  project: ({ loaded }) => loaded.map(entersContext),
  describe: ({ thread, from }) => ({ summary: `forked thread ${thread} from ${from}`, names: [] }),
})

/** The model's context was compacted, and holds none of the skills loaded so far. `report` is set if a hook said so. */
export const ThreadReset = defineEvent(
  "ThreadReset",
  Schema.Struct({ thread, report: Schema.optional(Schema.String) }),
)({
  ...inThread,
  project: () => [loadedSkills.clear],
  describe: ({ thread }) => ({ summary: `reset thread ${thread}`, names: [] }),
})
