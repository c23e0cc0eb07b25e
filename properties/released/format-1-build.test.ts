// The real build of format 1, made from its commit, shares a home with this one.
import { execFileSync, spawnSync } from "node:child_process"
import { symlinkSync } from "node:fs"
import { join } from "node:path"
import { beforeAll, describe, expect, it } from "vitest"
import { loadAddon } from "../../adapters/sqlite/driver/load-addon.js"
import { newUser, root } from "../support/cli.js"
import { snapshot, write } from "../support/folders.js"
import { needs, postgresUrl } from "../support/needs.js"
import { newKit } from "../support/plugin-kit.js"
import { scratchPostgres } from "../support/postgres.js"
import { scratch, skillText } from "../support/scratch.js"
import { builds, openBuild } from "../versions/builds.fixture.js"

const COMMIT = "3286203"
const canBuild =
  needs(
    `git, and a clone that holds ${COMMIT}`,
    spawnSync("git", ["cat-file", "-e", COMMIT], { cwd: root }).status === 0,
  ) && needs("SQLite's addon, which that build cannot do without", loadAddon())

let releasedBin = ""
beforeAll(() => {
  if (!canBuild) return
  const checkout = scratch()
  execFileSync("tar", ["x"], {
    cwd: checkout,
    input: execFileSync("git", ["archive", COMMIT], { cwd: root, maxBuffer: 2 ** 28 }),
  })
  symlinkSync(join(root, "node_modules"), join(checkout, "node_modules"))
  execFileSync(process.execPath, [join(root, "node_modules/tsup/dist/cli-default.js")], { cwd: checkout })
  releasedBin = join(checkout, "dist/cli/main.cjs")
})

/** One person with both builds. */
const bothBuilds = (store) => {
  const present = newUser({ SKILLBOOK_STORE: store })
  const options = { cwd: present.cwd }
  const { run, json } = newUser(present.env, releasedBin)
  return { present, released: { run: (args) => run(args, options), json: (args) => json(args, options) } }
}

const skills = (...names) => scratch(Object.fromEntries(names.map((name) => [`${name}/SKILL.md`, skillText(name)])))

const stores = [
  { name: "SQLite", make: async () => join(scratch(), "library.db") },
  ...(needs("SKILLBOOK_TEST_POSTGRES", postgresUrl) ? [{ name: "Postgres", make: scratchPostgres }] : []),
]

describe.runIf(canBuild).each(stores)("on $name", ({ make }) => {
  it("takes turns with this build, and neither finds fault with the other's work", async () => {
    const { present, released } = bothBuilds(await make())
    await present.json(["add", skills("a", "b"), "--all"])
    await present.json(["load", "a", "--thread", "t"])
    expect(await released.json(["load", "a", "--thread", "t"])).toMatchObject({ status: "already-loaded" })
    expect(await released.json(["verify"])).toMatchObject({ ok: true })

    await released.json(["copy", "a", "c"])
    await released.json(["remove", "b"])
    expect(await present.json(["disable", "c"])).toMatchObject({ changed: true })
    expect((await present.run(["show", "b"])).status).toBe(1)
    await released.json(["undo"])
    expect(await present.json(["load", "c", "--thread", "t"])).toMatchObject({ status: "loaded" })
    for (const build of [released, present]) expect(await build.json(["verify"])).toMatchObject({ ok: true })
  })

  it("is refused cleanly once the library holds an event that it cannot read", async () => {
    const store = await make()
    const { present, released } = bothBuilds(store)
    await present.json(["add", skills("a")])
    await released.json(["disable", "a"])
    await openBuild(builds.withNotes, store).note("first", "Hello.")

    const refused = await released.run(["--json", "enable", "a"])
    expect([refused.status, JSON.parse(refused.stdout).error.code]).toEqual([1, "newer-data"])
    expect(await released.json(["list"])).toMatchObject([{ name: "a", enabled: false }])
    expect(await present.json(["log"])).toHaveLength(3)
  })
})

describe.runIf(canBuild)("folders that it linked", () => {
  it.each([
    ["a project's", [], (user) => user.cwd],
    ["the user's", ["-g"], (user) => join(user.home, ".claude")],
  ])("are in order, follow changes, and its last link can be undone: %s", async (_, scope, folderOf) => {
    const { present, released } = bothBuilds()
    const source = skills("a", "b")
    await released.json(["add", source, "--all"])
    await released.json(["link", "a", "-a", "claude-code", ...scope])
    const before = snapshot(folderOf(present))
    await released.json(["link", "b", "-a", "claude-code", ...scope])
    const linked = snapshot(folderOf(present))

    expect(await present.json(["status", ...scope])).toMatchObject(await released.json(["status", ...scope]))
    expect(snapshot(folderOf(present))).toEqual(linked)
    await present.json(["undo"])
    expect(snapshot(folderOf(present))).toEqual(before)

    write(source, "a/SKILL.md", skillText("a", "Newer."))
    await present.json(["update", "-y", ...scope])
    expect(Object.values(snapshot(folderOf(present)))).toContain(skillText("a", "Newer."))
  })
})

it.runIf(canBuild).each([[[]], [["-g"]]])(
  "keeps its plugins flat until linked again, and then stops: %j",
  async (scope) => {
    const { present, released } = bothBuilds()
    await released.json(["add", newKit(), "-a", "claude-code", ...scope])
    expect((await present.json(["status"])).copies).toMatchObject([{ name: "kit", state: "ok" }])
    await present.json(["link", "kit", "-a", "claude-code", ...scope])
    const folder = join(scope.length > 0 ? present.home : present.cwd, ".claude/skills")
    const linked = snapshot(folder)
    expect(Object.keys(linked).filter((path) => !path.startsWith("kit/"))).toEqual([])
    expect(JSON.parse(linked["kit/.claude-plugin/plugin.json"])).toEqual({ name: "kit" })
    const refused = await released.run(["--json", "unlink", "kit", ...scope])
    expect(JSON.parse(refused.stdout).error.code).toBe("newer-data")
    // In the user's folders it has written the flat layout again before it stopped.
    expect((await present.json(["status"])).copies).toMatchObject([{ name: "kit", state: "ok" }])
    expect(snapshot(folder)).toEqual(linked)
  },
)
