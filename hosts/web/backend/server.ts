import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { accessOperations } from "../../../core/access/operations.js"
import { operations } from "../../../core/app/operations.js"
import { Failed } from "../../../core/kernel/errors.js"
import type { AnyOperation } from "../../../core/kernel/operation.js"
import { runnableOperations } from "../../../core/runnable/operations.js"
import type { Backend, Name } from "./backend.js"
import { followServer } from "./server-changes.js"
import { setToken, token } from "./session.js"
import { words } from "./text.js"

const served: Record<Name, Pick<AnyOperation<never>, "input" | "output">> = {
  ...operations,
  ...runnableOperations,
  ...accessOperations,
}

const decodeError = Schema.decodeUnknownOption(
  Schema.Struct({
    error: Schema.Struct({ ...Schema.Struct(Failed.fields).pick("message", "details").fields, code: Schema.String }),
  }),
)

const refusalOf = (status: number, body: unknown) =>
  Option.match(decodeError(body), {
    onNone: () => new Failed({ code: "network", message: words().unexpected(status) }),
    onSome: ({ error }) => Object.assign(new Error(error.message), error),
  })

/** The library behind `skillbook serve`, which served this page. */
export const serverBackend = (): Backend => ({
  kind: "server",
  follow: followServer,
  call: async (name, input, other) => {
    const response = await fetch(`api/v1/${name}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${other ?? token.peek()}`, "Content-Type": "application/json" },
      body: JSON.stringify(Schema.encodeSync(served[name].input)(input)),
    }).catch(() => Promise.reject(new Failed({ code: "network", message: words().unreachable })))
    const body: unknown = await response.json().catch(() => undefined)
    if (response.status === 401 && other === undefined) setToken(undefined)
    if (!response.ok) throw refusalOf(response.status, body)
    return Schema.decodeUnknownSync(served[name].output)(body)
  },
})
