import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { readReason, revocationOf, rowsRevoking } from "../../catalog/revocation/find.js"
import { findSkill, skillNamed } from "../../catalog/skill/find.js"
import { blobOf, Digest, Sha256 } from "../../kernel/digest.js"
import { NotFound } from "../../kernel/errors.js"
import { newId } from "../../kernel/ids.js"
import { operation } from "../../kernel/operation.js"
import { scanEvents } from "../../ledger/events/read-log.js"
import { decideLoad } from "../threads/decide.js"
import { SkillLoadedInThread } from "../threads/events.js"
import { changeThread } from "../threads/in-thread.js"
import { streamOf, ThreadId } from "../threads/stream.js"
import { checkEnabled, isForModel, notForModel, readInstructions, servedOf } from "./instructions.js"

const alreadyLoaded = (name: string) =>
  `The skill "${name}" is already loaded in this thread; follow the instructions given earlier. If they are no longer in your context, load it again with reload: true.`

/** Read from the log and not from a row, as the first release must make the same rows from these events. */
const lastWindowOf = Effect.fnUntraced(function* (thread: string) {
  let found: string | undefined
  const query = { stream: yield* streamOf(thread), of: [SkillLoadedInThread], newestFirst: true, firstPage: 1 }
  yield* scanEvents(query, (page) => {
    found = page.find(({ data }) => data.window !== undefined)?.data.window
    return Effect.succeed(found === undefined)
  })
  return found
})

export const load = operation({
  summary: "Give a thread a skill's instructions, once. Without a thread, start one.",
  access: "read",
  input: Schema.Struct({
    name: Schema.String,
    thread: Schema.optional(ThreadId),
    reload: Schema.optional(Schema.Boolean),
    window: Schema.optional(
      Schema.NonEmptyString.pipe(Schema.maxLength(400)).annotations({
        description: "An id that changes when the thread's context is compacted, which resets the thread",
      }),
    ),
  }),
  output: Schema.Struct({
    status: Schema.Literal("loaded", "already-loaded"),
    name: Schema.String,
    digest: Digest,
    text: Schema.String,
    thread: Schema.String,
  }),
  errors: ["disabled", "not-found", "purged"],
  run: Effect.fn("load")(function* ({ name, thread: given, reload = false, window }) {
    const sha256 = yield* Sha256
    return yield* changeThread(
      given ?? `t-${yield* newId}`,
      Effect.fnUntraced(function* (thread, view) {
        const skill = yield* findSkill(view.catalog, name)
        const revocation = revocationOf(view.catalog, skill)
        if (revocation) {
          const message = `${skill.name} is revoked: ${yield* readReason(revocation)}`
          return yield* new NotFound({ code: "disabled", message, facts: { name: skill.name } })
        }
        yield* checkEnabled(view.catalog, skill)
        const { card, body, withFiles } = yield* readInstructions(view, skill)
        if (!isForModel(skill, card)) return yield* notForModel(skill)
        const text = withFiles(body)
        const blob = blobOf(sha256, text)
        const lastWindow = window && (yield* lastWindowOf(thread.id))
        const facts = decideLoad(thread, { skill: servedOf(skill), text: blob.digest, reload, window, lastWindow })
        const answer =
          facts.length > 0
            ? ({ status: "loaded", text } as const)
            : ({ status: "already-loaded", text: alreadyLoaded(skill.name) } as const)
        return {
          facts,
          blobs: [blob],
          result: { ...answer, name: skill.name, digest: skill.digest, thread: thread.id },
        }
      }),
      skillNamed(name, rowsRevoking),
    )
  }),
})
