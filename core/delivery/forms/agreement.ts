// A plugin's hooks, MCP servers and subagents reach a folder only where this computer's user has agreed to that very
// content. A library or a lock can be written by others, so the agreements are a file of hashes outside both.

import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { describeWiring, wiringDigest } from "../../catalog/plugin/wiring.js"
import { needsWholeConsent } from "../../install/consent.js"
import { Questions } from "../../install/questions.js"
import { Sha256 } from "../../kernel/digest.js"
import { Failed } from "../../kernel/errors.js"
import { textOf } from "../../kernel/text.js"
import { joined } from "../paths.js"
import type { Bundle } from "../plan/layout.js"
import { AgentFolders } from "../port.js"

const FILE = "agreed-wiring"

type Wired = Pick<Bundle, "name" | "files" | "whole">

const readAgreed = Effect.flatMap(AgentFolders, (disk) => disk.readFile(joined(disk.state, FILE)))

export const recordAgreement = Effect.fnUntraced(
  function* (digests: ReadonlyArray<string>) {
    if (digests.length === 0) return
    const disk = yield* AgentFolders
    yield* disk.enrol
    yield* disk.exclusively(
      Effect.flatMap(readAgreed, (bytes) => {
        const all = new Set([...(bytes ? textOf(bytes).split("\n") : []), ...digests])
        return disk.writeFile({ root: disk.state, path: FILE }, [...all].join("\n"), bytes)
      }),
    )
  },
  Effect.catchTag("Refused", ({ message }) => new Failed({ code: "file", message })),
)

/** Lets an add record what its user agrees to. */
export const rememberingAgreements = <A, E, R>(work: Effect.Effect<A, E, R>) =>
  Effect.flatMap(AgentFolders, (disk) =>
    Effect.updateService(work, Questions, (questions) => ({
      ...questions,
      agreed: (digests) => Effect.provideService(recordAgreement(digests), AgentFolders, disk),
    })),
  )

export const isAgreed = Effect.fnUntraced(function* ({ whole, files }: Wired) {
  const digest = whole && wiringDigest(yield* Sha256, files)
  const bytes = digest ? yield* readAgreed : undefined
  return !digest || (bytes !== undefined && textOf(bytes).includes(digest))
})

/** A bundle as it may be written here. */
export const asAgreed = <B extends Wired>(bundle: B) =>
  Effect.map(isAgreed(bundle), (agreed): B => (agreed ? bundle : { ...bundle, whole: undefined }))

export const agreeTo = (bundles: ReadonlyArray<Wired>) =>
  Effect.flatMap(Sha256, (sha256) => recordAgreement(bundles.flatMap(({ files }) => wiringDigest(sha256, files) ?? [])))

/**
 * Asks about the wiring that has not been agreed to, unless `given` is the answer. Gives the bundles that are still
 * without agreement, and the refusal for them if nobody answered.
 */
export const settleWiring = Effect.fnUntraced(function* <B extends Wired>(
  bundles: ReadonlyArray<B>,
  given: boolean | undefined,
) {
  const open = yield* Effect.filter(bundles, isAgreed, { negate: true })
  // A plugin may be here twice, for the library and for a project.
  const wired = Arr.dedupeWith(
    open.map(({ name, files }) => ({ name, lines: describeWiring(files) })),
    (a, b) => a.name === b.name && a.lines.join("\n") === b.lines.join("\n"),
  )
  const answer = open.length === 0 || (given ?? (yield* (yield* Questions).whole(Effect.succeed(wired))))
  if (answer) yield* agreeTo(open)
  return { declined: answer ? [] : open, isAnswered: answer !== undefined, refusal: needsWholeConsent(wired) }
})
