import * as Effect from "effect/Effect"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import { Refused } from "../kernel/errors.js"
import { textOf } from "../kernel/text.js"
import { publicUrl } from "./address.js"
import type { HttpResponse } from "./http.js"

export const jsonBody = <A, I>(schema: Schema.Schema<A, I>, response: HttpResponse): Effect.Effect<A, Refused> =>
  Schema.decodeUnknown(Schema.parseJson(schema))(textOf(response.bytes)).pipe(
    Effect.mapError((error) => {
      const [issue] = ParseResult.ArrayFormatter.formatErrorSync(error)
      const fault = `${issue?.path.join(".") || "the JSON"}: ${issue?.message.slice(0, 200)}`
      const message = `${publicUrl(response.url)} did not give the expected answer (${fault}). Check the address.`
      return new Refused({ code: "invalid-source", message })
    }),
  )
