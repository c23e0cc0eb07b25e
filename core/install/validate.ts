import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Problem, Profile } from "../catalog/skill/read/problem.js"
import { Misused } from "../kernel/errors.js"
import { FileText } from "../kernel/input-limits.js"
import { operation, requireAccess } from "../kernel/operation.js"
import { bytesOf } from "../kernel/text.js"
import { SOURCE_ERRORS } from "../source/errors.js"

// Checking needs a YAML parser, which a host should not load just to list its operations.
const checks = Effect.promise(() => import("./validate-source.js"))

export const validate = operation({
  summary: "Check the skills in a file, folder or archive, or the text of one SKILL.md, and store nothing",
  access: "read",
  input: Schema.Struct({
    path: Schema.optional(Schema.String),
    text: Schema.optional(FileText),
    upload: Schema.optional(Schema.Struct({ name: Schema.String, bytes: Schema.Uint8ArrayFromBase64 })),
    profile: Schema.optional(Profile),
  }),
  output: Schema.Struct({
    checked: Schema.Number,
    problems: Schema.Array(Problem),
    /** How many findings of medium or high severity `inspect` has, if any. They do not make a skill invalid. */
    findings: Schema.optional(Schema.Number),
  }),
  errors: [...SOURCE_ERRORS],
  run: Effect.fn("validate")(function* ({ path, text, upload, profile }) {
    const [request, another] = [
      path === undefined ? undefined : { typed: path },
      text === undefined ? undefined : { name: "SKILL.md", bytes: bytesOf(text) },
      upload,
    ].filter((given) => given !== undefined)
    if (!request || another) return yield* new Misused({ code: "usage", message: "Give one of path, text and upload." })
    // A path makes the host read or fetch on the caller's behalf, just as an add does.
    if (path !== undefined) yield* requireAccess("write")
    return yield* (yield* checks).validateSource(request, profile)
  }),
})
