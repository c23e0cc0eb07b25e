import * as Effect from "effect/Effect"
import { isScript } from "../../catalog/skill/read/scripts.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import type { Consent } from "../../install/consent.js"
import { Sha256 } from "../../kernel/digest.js"
import { errorData, Refused, remedy, retryWith } from "../../kernel/errors.js"
import { settleWiring } from "../forms/agreement.js"
import { exactly } from "../plan/fingerprints.js"
import { readLastWritten } from "../plan/pins.js"
import { obtain } from "./obtain.js"
import type { Project } from "./open-project.js"
import { keyOf, type Pin } from "./pin.js"
import { consentTo } from "./script-consent.js"

/**
 * The files of pins, exactly. What a lock says of scripts was its author's consent, so only what this library has
 * written to this project before counts as the user's.
 */
export const reproduce = Effect.fnUntraced(function* (
  project: Project,
  pins: ReadonlyArray<Pin>,
  { scripts: given, whole }: { readonly scripts?: Consent | undefined; readonly whole?: boolean | undefined },
) {
  const fingerprint = exactly(yield* Sha256)
  const written = yield* readLastWritten(project, pins)
  const obtained = yield* Effect.forEach(yield* obtain(project, written, pins), ({ pin, content }) =>
    Effect.map(content, (files) => {
      const agreed = new Set(
        written.get(keyOf(pin))?.files.map(({ path, digest, executable }) => digest + executable + path),
      )
      const isNew = (file: LoadedFile) => !agreed.has(fingerprint(file).digest + file.executable + file.path)
      return { pin, files, isNew, scripts: files.filter((file) => isScript(file) && isNew(file)) }
    }),
  )
  // To take a plugin whole is to take its scripts too.
  const carriers = obtained.filter(({ pin }) => given || !(whole && pin.whole))
  const consent = yield* consentTo(
    carriers.map(({ pin, scripts }) => ({ name: pin.name, files: scripts })),
    given,
    "install",
  )
  const versions = obtained.map(({ pin, files, isNew, scripts }) => {
    const dropped = consent === "drop" ? scripts : []
    const kept = files.filter((file) => !dropped.includes(file))
    return { pin, files: kept, isKnown: !kept.some(isNew), dropped: dropped.map(({ path }) => path) }
  })
  const wired = versions.flatMap(({ pin, files }) => (pin.layout ? [{ ...pin, files }] : []))
  const { declined, isAnswered, refusal } = yield* settleWiring(wired, whole)
  if (!isAnswered) {
    const remedies = [...(refusal.remedies ?? []), retryWith("go without them", { whole: false })]
    return yield* new Refused({ ...errorData(refusal), code: refusal.code, remedies })
  }
  const warnings = declined.map(({ name }) => ({
    code: "wiring-left-out",
    message: `${name} is without its hooks, MCP servers and subagents.`,
    remedies: [remedy("take them", "install", { whole: true })],
  }))
  return { versions, warnings }
})
