import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Actor } from "../../kernel/caller.js"
import { Digest } from "../../kernel/digest.js"
import { operation } from "../../kernel/operation.js"
import { textOrPurged } from "../../kernel/text.js"
import type { Event } from "../../ledger/events/definition.js"
import { scanEvents } from "../../ledger/events/read-log.js"
import { readContent } from "../../ledger/library.js"
import { SkillUsedInAgent } from "../use/events.js"
import { CommandRunInThread, IndexServedInThread, SkillLoadedInThread, ThreadForked, ThreadReset } from "./events.js"
import { noSuchThread, streamOf, ThreadId } from "./stream.js"

const Entry = Schema.Struct({
  type: Schema.Literal("index", "load", "command", "fork", "reset"),
  /** The skill; for a prompt server's command, the command; for a fork, the thread it came from. */
  name: Schema.NullOr(Schema.String),
  /** The version of the skill. */
  digest: Schema.NullOr(Digest),
  text: Schema.String,
  command: Schema.optional(Schema.String),
  reload: Schema.optional(Schema.Boolean),
  /** Set where an agent read the skill from its own folder. The text is then empty, as Skillbook did not serve it. */
  agent: Schema.optional(Schema.String),
  project: Schema.optional(Schema.String),
  /** Where it was served, which before a fork is another thread. */
  thread: Schema.String,
  position: Schema.Number,
  time: Schema.String,
  actor: Actor,
})
type Entry = typeof Entry.Type

const SERVED = [
  IndexServedInThread,
  SkillLoadedInThread,
  CommandRunInThread,
  ThreadForked,
  ThreadReset,
  SkillUsedInAgent,
]
type ThreadEvent = Event<(typeof SERVED)[number]>

type Step = Omit<Entry, "text" | "position" | "time" | "actor"> & { readonly blob?: Digest; readonly time?: string }

const stepOf = ({ type, data }: ThreadEvent): Step => {
  switch (type) {
    case "IndexServedInThread":
      return { type: "index", name: null, digest: null, thread: data.thread, blob: data.text }
    case "SkillLoadedInThread":
      return {
        type: "load",
        name: data.name,
        digest: data.digest,
        reload: data.reload,
        thread: data.thread,
        blob: data.text,
      }
    case "CommandRunInThread": {
      const { skill, command, thread, text } = data
      return {
        type: "command",
        name: skill?.name ?? command,
        digest: skill?.digest ?? null,
        command,
        thread,
        blob: text,
      }
    }
    case "SkillUsedInAgent": {
      const { how, name, digest, thread, agent, project, usedAt } = data
      return {
        type: how,
        name,
        digest: digest === null ? null : Digest.make(digest),
        thread,
        agent,
        project,
        time: usedAt,
      }
    }
    case "ThreadForked":
      return { type: "fork", name: data.from, digest: null, thread: data.thread }
    case "ThreadReset":
      return { type: "reset", name: null, digest: null, thread: data.thread }
  }
}

/** A thread's events, after those that it inherited through forks. */
const lineageOf = Effect.fnUntraced(function* (thread: string) {
  let lineage: ReadonlyArray<ThreadEvent> = []
  let next: { readonly from: string; readonly version: number } | undefined = { from: thread, version: Infinity }
  while (next) {
    const last: number = next.version
    const own: Array<ThreadEvent> = []
    yield* scanEvents({ stream: yield* streamOf(next.from), of: SERVED }, (page) =>
      Effect.sync(() => own.push(...page.filter(({ version }) => version <= last)) < last),
    )
    lineage = [...own, ...lineage]
    next = own[0]?.type === "ThreadForked" ? own[0].data : undefined
  }
  return lineage
})

export const threadShow = operation({
  summary: "Replay a thread: each index, load and command, with the exact text served.",
  access: "read",
  input: Schema.Struct({ thread: ThreadId }),
  output: Schema.Struct({ thread: Schema.String, entries: Schema.Array(Entry) }),
  errors: ["not-found"],
  run: Effect.fn("threadShow")(function* ({ thread }) {
    const events = yield* lineageOf(thread)
    if (events.length === 0) return yield* noSuchThread(thread)
    const steps = events.map((event) => ({
      position: event.position,
      time: event.time,
      actor: event.actor,
      ...stepOf(event),
    }))
    const blobs = yield* readContent([...new Set(steps.flatMap(({ blob }) => blob ?? []))])
    const entries = steps.map(({ blob, ...step }) => ({ ...step, text: blob ? textOrPurged(blobs.get(blob)) : "" }))
    return { thread, entries }
  }),
})
