import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import type { LoadedFile } from "../files/tree/tree.js"
import { Finding } from "../inspect/finding.js"
import { gainsBetween, isBinary, reviewTextOf } from "../inspect/findings.js"
import { INSTALL_ERRORS } from "../install/errors.js"
import { Sha256 } from "../kernel/digest.js"
import { operation } from "../kernel/operation.js"
import { describeOrigin } from "../kernel/origin.js"
import { bytesOf } from "../kernel/text.js"
import { cwd } from "./agents/destination.js"
import { requireLock } from "./install.js"
import { parseLock, pinText } from "./lock/lock.js"
import { obtain } from "./lock/obtain.js"
import { projectAround } from "./lock/open-project.js"
import { keyOf, LOCK_FILE, type Pin } from "./lock/pin.js"
import { readLastWritten } from "./plan/pins.js"
import { AgentFolders } from "./port.js"
import { Kind } from "./tables.js"
import { diffOf } from "./update/review.js"

const Side = Schema.Struct({
  source: Schema.optional(Schema.String),
  /** The agents and folders that get it. */
  readers: Schema.Array(Schema.String),
  /** Whether agents get a plugin's hooks, MCP servers and subagents. */
  whole: Schema.Boolean,
  /** Why its files could not be had. */
  unreadable: Schema.optional(Schema.String),
})

const PinChange = Schema.Struct({
  name: Schema.String,
  kind: Kind,
  from: Schema.optional(Side),
  to: Schema.optional(Side),
  /** What it can do now and could not before. If the old version is unreadable, all that it can do. */
  gains: Schema.Array(Finding),
  /** Without secrets. Empty if a side is unreadable. */
  diff: Schema.String,
})

const forReview = (files: ReadonlyArray<LoadedFile>) =>
  files.map((file) => (isBinary(file) ? file : { ...file, bytes: bytesOf(reviewTextOf(file)) }))

export const diffLock = operation({
  summary: "Compare a project's lock with the one at a git ref: what changed, and what each skill can newly do",
  access: "admin",
  input: Schema.Struct({ cwd, ref: Schema.String }),
  output: Schema.Struct({ ref: Schema.String, changes: Schema.Array(PinChange) }),
  errors: [...INSTALL_ERRORS, "changed-meanwhile", "invalid-lock", "name-taken"],
  run: Effect.fn("diffLock")(function* ({ cwd, ref }) {
    const project = yield* projectAround(cwd)
    const committed = yield* (yield* AgentFolders).readCommitted(project.root, ref, LOCK_FILE)
    if (!committed) yield* requireLock(project)
    const earlier = committed ? yield* parseLock(committed, `${ref}:${LOCK_FILE}`) : []
    const old = new Map(earlier.map((pin) => [keyOf(pin), pin]))
    const pairs = [...new Map([...old, ...project.pins])]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([key, { name, kind }]) => ({ name, kind, from: old.get(key), to: project.pins.get(key) }))
      .filter(({ from, to }) => !from || !to || pinText(from) !== pinText(to))

    // What is removed can do nothing new, so it is not fetched.
    const needed = pairs.flatMap(({ from, to }) => (to ? [to, ...(from ? [from] : [])] : []))
    const obtained = yield* obtain(project, yield* readLastWritten(project, needed), needed)
    const contents = new Map(obtained.map(({ pin, content }) => [pin, content]))
    const contentOf = (pin: Pin | undefined) => (pin && contents.get(pin)) ?? Either.right([])
    const sideOf = (pin: Pin) => ({
      source: pin.source && describeOrigin(pin.source),
      readers: [...pin.agents, ...(pin.dirs ?? [])],
      whole: pin.whole === true,
      unreadable: Either.getOrUndefined(Either.flip(contentOf(pin)))?.message,
    })
    const sha256 = yield* Sha256
    const changes = pairs.map(({ name, kind, from, to }) => {
      const [before, after] = [from, to].map((pin) => Either.getOrUndefined(contentOf(pin)))
      const diff = before && after ? diffOf(sha256, name, forReview(before), forReview(after)) : ""
      const gains = gainsBetween(before ?? [], after ?? [])
      return { name, kind, from: from && sideOf(from), to: to && sideOf(to), gains, diff }
    })
    return { ref, changes }
  }),
})
