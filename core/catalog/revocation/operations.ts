import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { blobOf, Sha256 } from "../../kernel/digest.js"
import { Warning } from "../../kernel/errors.js"
import { operation } from "../../kernel/operation.js"
import { change } from "../../ledger/change.js"
import type { View } from "../../ledger/read/view.js"
import { decideLift, decideRevoke } from "./decide.js"

export const Reason = Schema.String.pipe(
  Schema.pattern(/^(?=.*\S).{1,500}$/u, {
    message: () => "a reason is one line of up to 500 characters",
    jsonSchema: { minLength: 1, maxLength: 500 },
  }),
)

const Request = Schema.Struct({ name: Schema.String, reason: Reason })

export const revoking = ({ name, reason }: typeof Request.Type) =>
  Effect.fnUntraced(function* ({ catalog }: Pick<View, "catalog">) {
    const blob = blobOf(yield* Sha256, reason.trim())
    const { facts, ...revoked } = yield* decideRevoke(catalog, name, blob.digest)
    return { facts, blobs: [blob], result: { ...revoked, changed: facts.length > 0, warnings: [] } }
  })

export const revoke = operation({
  summary: "Switch a skill or plugin off and keep it off, here and for every follower, and fail projects that pin it",
  access: "write",
  input: Request,
  output: Schema.Struct({ name: Schema.String, changed: Schema.Boolean, warnings: Schema.Array(Warning) }),
  errors: ["not-found"],
  run: Effect.fn("revoke")((input) => change(revoking(input))),
})

export const liftRevocation = operation({
  summary: "Allow a revoked skill or plugin to be switched on again",
  access: "admin",
  input: Schema.Struct({ name: Schema.String }),
  output: Schema.Struct({ name: Schema.String }),
  errors: ["not-found"],
  run: Effect.fn("liftRevocation")(({ name }) =>
    change(({ catalog }) => Effect.map(decideLift(catalog, name), ({ facts, ...result }) => ({ facts, result }))),
  ),
})
