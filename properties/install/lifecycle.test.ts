import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { openLibrary } from "../support/library.js"
import { scratch, skillText } from "../support/scratch.js"
import {
  declared,
  ecosystem,
  idsOf,
  json,
  kitFiles,
  marketplace,
  namesOf,
  preset,
  skillsNamed,
  under,
} from "./samples.fixture.js"

const version = (number: string, ...names: string[]) =>
  scratch(ecosystem("tools", skillsNamed(...names), { version: number }))

const withTools = async (...names: string[]) => {
  const library = await openLibrary()
  await library.add({ source: version("1", ...names) })
  const states = async () => (await library.list()).map(({ id, name, enabled }) => ({ id, name, enabled }))
  return { library, states }
}

describe("a plugin", () => {
  it("takes its skills out of the index, and brings back just those that were on", async () => {
    const { library } = await withTools("a", "b")
    await library.disable({ name: "b" })
    await library.pluginDisable({ id: "tools" })
    expect((await library.index({})).skills).toEqual([])
    expect(await library.pluginDisable({ id: "tools" })).toMatchObject({ changed: false })
    await library.pluginEnable({ id: "tools" })
    expect(namesOf((await library.index({})).skills)).toEqual(["a"])
  })

  it("is removed whole, leaves copies behind, and comes back with its switches", async () => {
    const { library, states } = await withTools("a", "b")
    await library.copy({ name: "tools:a", to: "mine" })
    await library.disable({ name: "b" })
    const before = await states()
    await library.pluginRemove({ id: "tools" })
    expect([namesOf(await library.list()), await library.pluginList()]).toEqual([["mine"], []])
    await library.undo({})
    expect(await states()).toEqual(before)
  })

  it("is replaced only when that is asked for", async () => {
    const { library } = await withTools("a")
    await expect(library.add({ source: version("2", "a") })).rejects.toMatchObject({
      code: "name-taken",
      remedies: [{ input: { upgrade: true } }, {}, {}, {}],
    })
    expect(await library.add({ source: version("2", "a"), onConflict: "skip" })).toMatchObject({
      plugins: [],
      skills: [],
      skipped: [{ path: "tools" }],
    })
    await library.add({ source: version("2", "a"), onConflict: "rename" })
    expect(await library.pluginList()).toMatchObject([
      { id: "tools", version: "1" },
      { id: "tools-2", assets: [{ name: "tools-2-a" }] },
    ])
  })

  it.each([{ upgrade: true }, { onConflict: "overwrite" as const }])(
    "keeps ids and switches through an upgrade by %o",
    async (how) => {
      const { library, states } = await withTools("dropped", "off", "on")
      await library.disable({ name: "off" })
      await library.disable({ name: "dropped" })
      const before = await states()
      await library.pluginDisable({ id: "tools" })
      await library.add({ source: version("2", "new", "off", "on"), ...how })
      expect(await library.pluginList()).toMatchObject([{ version: "2", enabled: false }])
      await library.pluginEnable({ id: "tools" })
      expect(await states()).toEqual([{ id: expect.any(String), name: "new", enabled: true }, ...before.slice(1)])
    },
  )

  it("has an upgrade undone", async () => {
    const { library, states } = await withTools("dropped", "kept")
    await library.disable({ name: "dropped" })
    const before = [await states(), await library.pluginList()]
    await library.add({ source: version("2", "kept", "new"), upgrade: true })
    await library.undo({})
    expect([await states(), await library.pluginList()]).toEqual(before)
  })

  it("upgrades from its own source, although only a marketplace made it a plugin", async () => {
    const library = await openLibrary()
    const source = scratch({
      ...marketplace({ name: "bare", source: "./p", version: "1", description: "Bare." }),
      ...under("p", skillsNamed("a", "b")),
    })
    await library.add({ source })
    expect((await library.pluginUpgrade({ id: "bare" })).plugins).toMatchObject([{ outcome: "unchanged" }])
    writeFileSync(join(source, "p/skills/a/SKILL.md"), skillText("a", "Newer."))
    expect((await library.pluginUpgrade({ id: "bare" })).plugins).toMatchObject([{ id: "bare", outcome: "replaced" }])
    expect((await library.show({ name: "a" })).body).toContain("Newer.")
  })

  it("may overwrite a skill of the user's, and is never overwritten itself", async () => {
    const library = await openLibrary()
    await library.add({ source: scratch(skillsNamed("a")) })
    await library.disable({ name: "a" })
    const before = await library.list()
    await library.add({ source: version("1", "a"), onConflict: "overwrite" })
    expect(await library.list()).toMatchObject([{ id: before[0].id, source: "plugin", enabled: false }])
    await expect(library.add({ source: scratch(skillsNamed("a")), onConflict: "overwrite" })).rejects.toMatchObject({
      code: "name-taken",
    })
    await library.undo({})
    expect(await library.list()).toEqual(before)
  })
})

describe("a preset", () => {
  it("is read-only in its plugin, keeps unknown fields, and is edited as a copy", async () => {
    const library = await openLibrary()
    await library.add({
      source: scratch(declared({ ...kitFiles, "presets/review.json": json({ ...preset, tools: ["all"] }) })),
    })
    const id = "desk-kit:review"
    await expect(library.presetEdit({ id, text: json(preset) })).rejects.toMatchObject({
      code: "read-only",
      remedies: [{ operation: "presetCopy" }],
    })
    await expect(library.presetRemove({ id })).rejects.toMatchObject({ code: "read-only" })
    expect(await library.presetCopy({ id })).toMatchObject({ id: "review", source: "user", data: { tools: ["all"] } })
    await expect(library.presetCopy({ id })).rejects.toMatchObject({ code: "name-taken" })
    await library.presetEdit({ id: "review", text: json({ ...preset, name: "Mine" }) })
    await library.pluginDisable({ id: "desk-kit" })
    expect(await library.presetList()).toMatchObject([
      { id, name: "Review", enabled: false },
      { name: "Mine", enabled: true },
    ])
    await library.pluginRemove({ id: "desk-kit" })
    expect(idsOf(await library.presetList())).toEqual(["review"])
  })
})
