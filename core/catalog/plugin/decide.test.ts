import { describe, it } from "vitest"
import { given } from "../../ledger/given.fixture.js"
import { skill, toggled } from "../skill/skill.fixture.js"
import { decideInstall, decideToggle, decideUninstall, decideUpgrade } from "./decide.js"
import { decideCopyPreset, decideEditPreset, decideRemovePreset } from "./decide-preset.js"

const kit = { id: "kit", presets: [{ id: "review", data: "theirs" }], sites: [] }
const [a, b] = ["a", "b"].map((name) => skill(name, { source: "plugin", plugin: { id: "kit", path: name } }))
const installed = { type: "PluginInstalled", data: { plugin: kit, skills: [a, b], disabled: [] } }

describe("a plugin", () => {
  it("keeps the switch of a skill that it takes over", () =>
    given(toggled("a", false))
      .when((catalog) => decideInstall(catalog, kit, [a, b]))
      .emits({ type: "PluginInstalled", data: { disabled: [a.id] } }))

  it("records the switch of a skill that an upgrade drops", () =>
    given(installed, toggled("a", false), toggled("b", false))
      .when((catalog) => decideUpgrade(catalog, kit, [a], kit))
      .emits({ type: "PluginUpgraded", data: { disabled: [b.id], previous: { skills: [a, b] } } }))

  it("is not switched to what it already is", () =>
    given(installed)
      .when((catalog) => decideToggle(catalog, kit, true))
      .emits())

  it("leaves with its skills and their switches", () =>
    given(installed, toggled("b", false))
      .when((catalog) => decideUninstall(catalog, kit))
      .emits({ type: "PluginUninstalled", data: { skills: [a, b], disabled: [b.id], enabled: true } }))
})

describe("a preset", () => {
  const mine = { id: "review", data: "mine" }
  const created = { type: "PresetCreated", data: { preset: mine } }

  it("is not copied over one of the user's", () =>
    given(installed, created)
      .when((catalog) => decideCopyPreset(catalog, "kit:review", mine))
      .refuses("name-taken"))

  it("is edited with its earlier content recorded", () =>
    given(created)
      .when((catalog) => decideEditPreset(catalog, { ...mine, data: "new" }))
      .emits({ type: "PresetEdited", data: { previous: mine } }))

  it("is read-only in a plugin", () =>
    given(installed)
      .when((catalog) => decideRemovePreset(catalog, "kit:review"))
      .refuses("read-only", "plugin kit"))
})
