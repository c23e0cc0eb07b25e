import * as Either from "effect/Either"
import { didYouMean } from "../kernel/did-you-mean.js"
import { NotFound, remedy } from "../kernel/errors.js"
import type { FactOf } from "../ledger/events/definition.js"
import type { Rows } from "../ledger/rows/rows.js"
import { TokenRevoked } from "./events.js"
import { revocations, type Token, tokens } from "./token.js"

export const statusOf = (rows: Rows, { id, expiresAt }: Token, now: string) => {
  if (rows.get(revocations, id)) return "revoked"
  return expiresAt !== null && expiresAt <= now ? "expired" : "active"
}

/** Revokes the token with this id, or every token of this name. */
export const decideRevoke = (
  rows: Rows,
  idOrName: string,
): Either.Either<ReadonlyArray<FactOf<typeof TokenRevoked>>, NotFound<"not-found">> => {
  const all = [...rows.all(tokens).values()]
  const matching = all.filter(({ id, name }) => id === idOrName || name === idOrName)
  if (matching.length === 0) {
    const hint = didYouMean(idOrName, new Set(all.map(({ name }) => name)))
    const message = `No token has the id or name "${idOrName}".${hint}`
    const remedies = [remedy("see the tokens there are", "listTokens")]
    return Either.left(new NotFound({ code: "not-found", message, facts: { token: idOrName }, remedies }))
  }
  return Either.right(
    matching.filter(({ id }) => !rows.get(revocations, id)).map(({ id, name }) => TokenRevoked.make({ id, name })),
  )
}
