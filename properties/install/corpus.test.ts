import { execFileSync } from "node:child_process"
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { sqliteStore } from "../../adapters/sqlite/store.js"
import { protocols, startMcp } from "../../hosts/mcp/client.fixture.js"
import { newUser } from "../support/cli.js"
import { openLibrary } from "../support/library.js"
import { corpus } from "../support/needs.js"
import { scratch } from "../support/scratch.js"
import { namesOf, pathsOf } from "./samples.fixture.js"

const everything = { all: true, scripts: "keep", onConflict: "rename" } as const
const archives = [
  ["superpowers", 14, 0],
  ["knowledge-work-plugins", 185, 15],
  ["agents", 181, 103],
  ["claude-plugins-official", 30, 30],
] as const

const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => statSync(join(folder, path)).isFile())

const withoutName = (bytes: Uint8Array) =>
  Buffer.from(bytes)
    .toString()
    .replace(/^name:.*/m, "")

describe.runIf(corpus)("published repositories", () => {
  it.each(archives)("%s.zip installs as plugins, with %i skills and %i commands", async (name, skills, commands) => {
    const library = await openLibrary()
    const report = await library.add({ source: join(corpus, `${name}.zip`), ...everything })
    expect([report.skills.length, report.commands.length]).toEqual([skills, commands])
    expect((await library.list()).map(({ source }) => source)).toEqual(Array(skills + commands).fill("plugin"))
  })

  it("a plugin's switch moves just its skills that were on, and their links to its files can be read", async () => {
    const [user, source] = [newUser(), scratch()]
    const archive = join(corpus, "knowledge-work-plugins.zip")
    const { skills } = await user.json(["add", archive, "--all", "--scripts", "keep", "--on-conflict", "rename"])
    const indexed = async () => namesOf((await user.json(["index", "--budget", "0"])).skills)
    const own = namesOf(skills.filter(({ plugin }) => plugin === "marketing"))
    const before = await indexed()
    expect(before).toEqual(expect.arrayContaining(own))
    await user.json(["disable", own[0]])
    await user.json(["plugin", "disable", "marketing"])
    expect(await indexed()).toEqual(before.filter((name) => !own.includes(name)))
    await user.json(["plugin", "enable", "marketing"])
    expect(await indexed()).toEqual(before.filter((name) => name !== own[0]))
    await user.json(["enable", own[0]])

    execFileSync("unzip", ["-q", archive, "-d", source])
    const link = "../../CONNECTORS.md"
    const at = (...parts) => join(source, "knowledge-work-plugins-main", ...parts)
    const linking = skills.filter(
      ({ path }) => readFileSync(at(path, "SKILL.md"), "utf8").includes(`(${link})`) && existsSync(at(path, link)),
    )
    expect(linking.length).toBeGreaterThan(60)
    const { text } = await startMcp(user, protocols[0])
    for (const { name, path } of linking) {
      expect(await text("read_skill_file", { name, path: link }), name).toContain(readFileSync(at(path, link), "utf8"))
    }
  })

  it("all four install from one folder, and export byte for byte", async () => {
    const source = scratch()
    for (const [name] of archives) execFileSync("unzip", ["-q", join(corpus, `${name}.zip`), "-d", source])
    const library = await openLibrary()
    const { skills, commands } = await library.add({ source, ...everything })
    expect([skills.length, commands.length]).toEqual([410, 148])
    for (const { name, asked, path } of [...skills, ...commands]) {
      const isCommand = path.endsWith(".md")
      const { files } = await library.export({ name, format: "dir" })
      expect(pathsOf(files)).toEqual(isCommand ? ["SKILL.md"] : filesIn(join(source, path)).sort())
      for (const file of files) {
        const original = readFileSync(isCommand ? join(source, path) : join(source, path, file.path))
        const same =
          original.equals(file.bytes) || (file.path === "SKILL.md" && withoutName(original) === withoutName(file.bytes))
        expect(same, `${file.path} of ${asked}`).toBe(true)
      }
    }
  })
})

const inputs = corpus && join(corpus, "../inputs")
const cases = inputs ? JSON.parse(readFileSync(join(inputs, "cases.json"), "utf8")) : []

describe.runIf(inputs)("the cases beside the corpus", () => {
  it.for(cases)(
    "$input ends with $exit",
    async ({ input, flags = [], exit, name, names, description, files, warns, mentions }) => {
      const file = join(scratch(), "library.db")
      const { status, stdout } = await newUser().run(["add", join(inputs, input), ...flags, "--json", "--store", file])
      const library = await openLibrary({ store: sqliteStore(file) })
      expect(status, stdout).toBe(exit)
      if (exit !== 0) {
        expect(JSON.parse(stdout).error.message).toContain(mentions)
        return expect(await library.log({})).toEqual([])
      }
      if (names) return expect(namesOf(await library.list())).toEqual(names)
      const shown = await library.show({ name })
      expect(shown.description).toBe(description)
      expect(JSON.parse(stdout).warnings.length > 0).toBe(warns === true)
      if (files) expect(pathsOf(shown.files)).toEqual(files)
    },
  )
})
