// biome-ignore-all lint/suspicious/noTemplateCurlyInString: plugins write their paths this way
import { describe, expect, it } from "vitest"
import { openLibrary } from "../../properties/support/library.js"
import { scratch, skillText } from "../../properties/support/scratch.js"

const withPlugin = async () => {
  const book = await openLibrary()
  await book.create({ text: skillText("brief") })
  const source = scratch({
    ".claude-plugin/plugin.json": '{"name": "sales"}',
    "CONNECTORS.md": "Connect.",
    "skills/brief/SKILL.md": skillText("brief", "See [this](../../CONNECTORS.md)."),
    "skills/brief/references/说明.md": "Notes.",
    "skills/brief/logo.png": new Uint8Array([0x89, 0xff]),
    "skills/other/SKILL.md": skillText("other"),
    "commands/call.md": "Call $1, as in ../CONNECTORS.md",
    "sites/crm.json": '{"crm.example": "Log each call."}',
  })
  await book.add({ source, onConflict: "rename" })
  return { book, read: async (path, name = "sales:brief") => (await book.readFile({ name, path })).content }
}

describe("a plugin's files", () => {
  it("resolve as in its original tree", async () => {
    const { book, read } = await withPlugin()
    for (const path of ["../../CONNECTORS.md", "..\\..\\CONNECTORS.md#top", "${CLAUDE_PLUGIN_ROOT}/CONNECTORS.md"])
      expect(await read(path)).toBe("Connect.")
    expect(await read("../CONNECTORS.md", "call")).toBe("Connect.")
    expect(await read("./references/说明.md")).toBe("Notes.")
    expect(await read("skills/brief/references/说明.md")).toBe("Notes.")
    expect(await read("SKILL.md")).toContain("name: sales-brief")
    expect(await read(".")).toBe("SKILL.md\nlogo.png\nreferences/")
    expect(await book.readFile({ name: "sales-brief", path: "logo.png" })).toMatchObject({
      encoding: "base64",
      content: "if8=",
    })
    expect((await book.load({ name: "sales:brief" })).text).toMatch(
      /"sales-brief":\n- logo.png\n- references\/说明.md\n$/,
    )
  })

  it("stop at its root, at a disabled neighbour and at instructions kept from the model", async () => {
    const { book, read } = await withPlugin()
    for (const path of ["../../../x", "/CONNECTORS.md", "C:\\x", "${CLAUDE_PLUGIN_ROOT}/../x"])
      await expect(read(path)).rejects.toMatchObject({ code: "unsafe-path" })
    await expect(read("../x", "brief")).rejects.toMatchObject({ code: "unsafe-path" })
    await expect(read("logo.jpg")).rejects.toThrow('Did you mean "logo.png"')
    await expect(read("../../commands/call.md")).rejects.toThrow("not for a model")
    expect(await read("../other/SKILL.md")).toContain("Steps of other.")
    await book.disable({ name: "other" })
    await expect(read("../other/SKILL.md")).rejects.toMatchObject({ code: "disabled" })
  })
})

it("caps the list of files, and keeps the shallow ones", async () => {
  const book = await openLibrary()
  const assets = Object.fromEntries(Array.from({ length: 80 }, (_, n) => [`assets/${n}.txt`, `${n}`]))
  await book.add({ source: scratch({ "SKILL.md": skillText("big"), "zebra.md": "Z", ...assets }) })
  expect((await book.load({ name: "big" })).text).toMatch(/\n- zebra.md\n- and 31 more files/)
})

it("takes all of a disabled plugin from the model", async () => {
  const { book } = await withPlugin()
  const url = "crm.example"
  expect(await book.index({ url })).toMatchObject({
    text: expect.stringContaining("Log each call."),
    skills: { length: 3 },
  })
  expect((await book.command({ line: "/sales:call Acme" })).blocks).toMatchObject([{ kind: "command", label: "/call" }])
  await book.pluginDisable({ id: "sales" })
  expect(await book.index({ url })).toMatchObject({
    text: expect.stringMatching(/^# Skills/),
    skills: [{ name: "brief" }],
  })
  for (const refused of [
    book.load({ name: "other" }),
    book.command({ line: "/call" }),
    book.readFile({ name: "other", path: "." }),
  ].map((call) => call.catch((error) => error)))
    expect((await refused).remedies).toMatchObject([{ operation: "pluginEnable", input: { id: "sales" } }])
})

it("lets a plugin's site instruction be copied, but not removed", async () => {
  const { book } = await withPlugin()
  await expect(book.siteRemove({ id: "crm.example" })).rejects.toMatchObject({ code: "read-only" })
  await book.siteCopy({ id: "sales:crm.example" })
  const said = async () => (await book.index({ url: "crm.example" })).text.match(/(?<=## crm.example\n).*/g)
  expect(await said()).toEqual(["Log each call."])
  await book.siteAdd({ pattern: "crm.example", prompt: "Mine." })
  expect(await said()).toEqual(["Mine.", "Log each call."])
})
