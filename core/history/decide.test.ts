import * as Either from "effect/Either"
import { describe, it } from "vitest"
import { edited, imported, now, removed, skill, toggled } from "../catalog/skill/skill.fixture.js"
import { factOf, given } from "../ledger/given.fixture.js"
import { decideUndo } from "./undo/decide.js"
import { decideRestore } from "./versions/decide-restore.js"

const ofPlugin = { source: "plugin", plugin: { id: "kit", path: "skills/pdf" } }
const edit = edited(skill("pdf"), "new")
const namesake = imported("pdf", { from: "elsewhere" })

describe("undo", () => {
  const undoing =
    (...facts) =>
    (catalog) =>
      Either.mapLeft(decideUndo(catalog, facts.map(factOf)), ({ reason }) => ({ code: "obstacle", message: reason }))

  it("takes back a change's events, last first", () =>
    given(imported("a"), imported("b"))
      .when(undoing(imported("a"), imported("b")))
      .emits(removed("b"), removed("a")))

  it("takes back an edit after a later toggle", () =>
    given(imported("pdf"), edit, toggled("pdf", false))
      .when(undoing(edit))
      .emits({ type: "SkillReverted", data: { skill: skill("pdf") } }))

  it("is stopped by a later change to the same row", () =>
    given(imported("pdf"), edit)
      .when(undoing(imported("pdf")))
      .refuses("obstacle", "a later change"))

  it("does not bring back a name that has been taken", () =>
    given(imported("pdf"), removed("pdf"), namesake)
      .when(undoing(removed("pdf")))
      .refuses("obstacle", "pdf has been taken"))

  it("does not bring back a skill without its plugin", () =>
    given()
      .when(undoing({ type: "SkillRemoved", data: { skill: skill("pdf", ofPlugin), enabled: true } }))
      .refuses("obstacle", "without its plugin"))
})

describe("restore", () => {
  const restoring = (then) => (catalog) => decideRestore(catalog, { skill: then, enabled: false }, now)

  it("puts back an earlier version", () =>
    given(imported("pdf"), edit)
      .when(restoring(skill("pdf")))
      .emits({ type: "SkillReverted", data: { skill: skill("pdf"), previous: edit.data.skill } }))

  it("brings back a removed skill, switched as it was", () =>
    given(imported("pdf"), removed("pdf"))
      .when(restoring(skill("pdf")))
      .emits({ type: "SkillRestored", data: { skill: skill("pdf"), enabled: false } }))

  it("does nothing to a skill that has not changed", () =>
    given(imported("pdf"))
      .when(restoring(skill("pdf")))
      .emits())

  it("leaves alone another skill that has the name now", () =>
    given(imported("pdf"), removed("pdf"), namesake)
      .when(restoring(skill("pdf")))
      .refuses("name-taken"))

  it("refuses a plugin's skill", () =>
    given()
      .when(restoring(skill("pdf", ofPlugin)))
      .refuses("read-only", "plugin kit"))
})
