import { it } from "vitest"
import { given } from "../ledger/given.fixture.js"
import { decideRevoke } from "./decide.js"

const created = (id, name) => ({
  type: "TokenCreated",
  data: { id, name, scopes: ["read"], createdAt: "2026-01-01T00:00:00.000Z", expiresAt: null, publicKey: "key" },
})
const revoked = (id, name) => ({ type: "TokenRevoked", data: { id, name } })
const revoke = (token) => (rows) => decideRevoke(rows, token)
const tokens = [created("1", "builds"), created("2", "builds"), created("3", "docs")]

it("revokes one token by its id", () =>
  given(...tokens)
    .when(revoke("2"))
    .emits(revoked("2", "builds")))
it("revokes every token of a name", () =>
  given(...tokens)
    .when(revoke("builds"))
    .emits(revoked("1", "builds"), revoked("2", "builds")))
it("does not revoke a token twice", () =>
  given(...tokens, revoked("3", "docs"))
    .when(revoke("docs"))
    .emits())
it("offers the nearest name for a mistyped one", () =>
  given(...tokens)
    .when(revoke("build"))
    .refuses("not-found", '"builds"'))
