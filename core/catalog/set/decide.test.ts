import * as Either from "effect/Either"
import { it } from "vitest"
import { given } from "../../ledger/given.fixture.js"
import { imported, removed } from "../skill/skill.fixture.js"
import { decideRemoveMany, decideSetAdd, decideSetRemove } from "./decide.js"
import { findNamed } from "./members.js"

const row = (set, name) => ({ set, kind: "skill", id: `here/${name}`, name })
const joined = (set, name) => ({ type: "AddedToSet", data: row(set, name) })
const left = (set, name) => ({ type: "RemovedFromSet", data: row(set, name) })
const add =
  (set, ...names) =>
  (catalog) =>
    decideSetAdd(catalog, set, names)
const take = (set, names) => (catalog) => decideSetRemove(catalog, set, names)
const library = [imported("a"), imported("b"), joined("web", "a")]

it("adds each new member once", () =>
  given(...library)
    .when(add("web", "a", "b", "b"))
    .emits(joined("web", "b")))

it("does nothing for members that a set has", () =>
  given(...library)
    .when(add("web", "@web"))
    .emits())

it("adds the members of another set, whose name starts alike", () =>
  given(...library, joined("web-2", "b"))
    .when(add("all", "@web"))
    .emits(joined("all", "a")))

it("refuses all the names if one is unknown", () =>
  given(...library)
    .when(add("web", "b", "absent"))
    .refuses("not-found", "absent"))

it.each(["", "Front End", "a/b", "x".repeat(65)])("refuses the name %j for a set", (set) =>
  given(...library)
    .when(add(set, "a"))
    .refuses("usage"),
)

it("takes out a member that has left the library", () =>
  given(...library, removed("a"))
    .when(take("web", ["a"]))
    .emits(left("web", "a")))

it("refuses to take out what is no member", () =>
  given(...library)
    .when(take("web", ["b"]))
    .refuses("not-found", '"b"'))

it("takes out every member when none is named", () =>
  given(...library, joined("web", "b"))
    .when(take("web"))
    .emits(left("web", "a"), left("web", "b")))

it("removes no skill if one is read-only", () =>
  given(...library, imported("fixed", { source: "builtin" }))
    .when((catalog) => Either.flatMap(findNamed(catalog, ["@web", "fixed"]), (all) => decideRemoveMany(catalog, all)))
    .refuses("read-only", "fixed"))
