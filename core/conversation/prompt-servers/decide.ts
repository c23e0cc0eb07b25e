import * as Either from "effect/Either"
import { notFound } from "../../kernel/did-you-mean.js"
import { type NotFound, Refused, remedy } from "../../kernel/errors.js"
import type { Fact } from "../../ledger/events/definition.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { type PromptServer, PromptServerAdded, PromptServerRemoved, promptServers } from "./events.js"

type Decided<E> = Either.Either<ReadonlyArray<Fact>, E>

export const decideAddServer = (catalog: Catalog, server: PromptServer): Decided<Refused<"name-taken">> => {
  const held = catalog.get(promptServers, server.name)
  if (!held) return Either.right([PromptServerAdded.make(server)])
  if (held.connection === server.connection && held.timeoutMs === server.timeoutMs) return Either.right([])
  const message = `There is a prompt server "${server.name}" already. Choose another name.`
  const remedies = [remedy("free the name", "promptServerRemove", { name: server.name })]
  return Either.left(new Refused({ code: "name-taken", message, facts: { name: server.name }, remedies }))
}

export const decideRemoveServer = (catalog: Catalog, name: string): Decided<NotFound<"not-found">> => {
  const held = catalog.get(promptServers, name)
  return held
    ? Either.right([PromptServerRemoved.make(held)])
    : Either.left(notFound("prompt server", name, catalog.all(promptServers).keys(), "promptServerList"))
}
