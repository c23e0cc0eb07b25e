import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Caller } from "../../kernel/caller.js"
import { NotFound, remedy } from "../../kernel/errors.js"
import { segment } from "../../ledger/rows/table.js"

export const ThreadId = Schema.String.pipe(
  Schema.pattern(/^[^\p{Cc}\p{Cs}]{1,200}$/u, {
    message: () => "a thread's id is 1 to 200 characters on one line",
    jsonSchema: { minLength: 1, maxLength: 200 },
  }),
).annotations({ description: "The id of a conversation" })

/** Each owner's threads have a prefix of their own, so no id that a caller can give names another caller's thread. */
export const threadPrefix = (owner: string | undefined) => `thread/${segment(owner ?? "")}/`

export const threadStream = (owner: string | undefined, thread: string) => threadPrefix(owner) + segment(thread)

/** The stream of one of the caller's threads. */
export const streamOf = (thread: string) => Effect.map(Caller, ({ owner }) => threadStream(owner, thread))

export const noSuchThread = (thread: string) =>
  new NotFound({
    code: "not-found",
    message: `There is no thread "${thread}".`,
    facts: { thread },
    remedies: [remedy("see the threads there are", "threadList")],
  })
