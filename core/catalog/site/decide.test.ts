import { it } from "vitest"
import { given } from "../../ledger/given.fixture.js"
import { decideAddSite, decideCopySite, decideMoveSite, decideRemoveSite } from "./decide.js"

const shop = { pattern: "shop.test", prompt: "old" }
const added = { type: "SiteInstructionAdded", data: shop }

it("replaces the instruction for the same pages, however the pattern is spelled", () =>
  given(added)
    .when((catalog) => decideAddSite(catalog, { pattern: "shop.test/*", prompt: "new" }))
    .emits({ type: "SiteInstructionEdited", data: { pattern: "shop.test", previous: "old" } }))

it("does nothing for the same prompt", () =>
  given(added)
    .when((catalog) => decideAddSite(catalog, shop))
    .emits())

it("never copies over an instruction", () =>
  given(added)
    .when((catalog) => decideCopySite(catalog, { pattern: "SHOP.test/*", prompt: "new" }))
    .refuses("name-taken", "shop.test"))

it("moves an instruction to another pattern, or another spelling of its own", () => {
  for (const pattern of ["store.test", "SHOP.test"]) {
    given(added)
      .when((catalog) => decideMoveSite(catalog, "shop.test", { pattern, prompt: "old" }))
      .emits({ type: "SiteInstructionAdded", data: { pattern } }, { type: "SiteInstructionRemoved", data: shop })
  }
})

it("never moves one over another", () =>
  given(added)
    .when((catalog) => decideMoveSite(catalog, "store.test", { pattern: "shop.test", prompt: "new" }))
    .refuses("name-taken", "shop.test"))

it("does not remove a plugin's instruction", () =>
  given()
    .when(() => decideRemoveSite({ ...shop, id: "kit:shop.test", plugin: "kit", enabled: true }))
    .refuses("read-only", "plugin kit"))
