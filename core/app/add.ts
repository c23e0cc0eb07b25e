import * as Effect from "effect/Effect"
import { INSTALL_ERRORS } from "../install/errors.js"
import { Report } from "../install/report.js"
import { operation } from "../kernel/operation.js"
import { AddInput } from "./add-input.js"

export const add = operation({
  summary: "Add skills and plugins from a source, or preview them",
  access: "write",
  input: AddInput,
  output: Report,
  errors: [
    ...INSTALL_ERRORS,
    "bad-signature",
    "changed-meanwhile",
    "findings",
    "disabled",
    "invalid-manifest",
    "key-changed",
    "name-taken",
    "needs-confirmation",
    "needs-script-consent",
    "needs-selection",
    "purged",
  ],
  run: Effect.fn("add")(function* (input) {
    // The installer is the largest part of core, and a page that only serves skills never needs it.
    const { addFrom, openFor } = yield* Effect.promise(() => import("./add-from.js"))
    return yield* addFrom(yield* openFor(input), input)
  }, Effect.scoped),
})
