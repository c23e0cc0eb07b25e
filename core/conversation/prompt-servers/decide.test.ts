import { it } from "vitest"
import { given } from "../../ledger/given.fixture.js"
import { decideAddServer, decideRemoveServer } from "./decide.js"

const docs = { name: "docs", connection: "sha256:a", timeoutMs: 5_000 }
const added = { type: "PromptServerAdded", data: docs }
const removed = { type: "PromptServerRemoved", data: docs }
const add =
  (more = {}) =>
  (catalog) =>
    decideAddServer(catalog, { ...docs, ...more })
const remove = (catalog) => decideRemoveServer(catalog, "docs")

it("adds a server", () => given().when(add()).emits(added))
it("does nothing when the same server is added again", () => given(added).when(add()).emits())
it("refuses another server of that name", () =>
  given(added)
    .when(add({ timeoutMs: 1 }))
    .refuses("name-taken", "docs"))
it("removes a server", () => given(added).when(remove).emits(removed))
it("does not remove it twice", () => given(added, removed).when(remove).refuses("not-found", "docs"))
