import { spawnSync } from "node:child_process"
import { cpSync, existsSync, readdirSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { bin, newUser, root } from "../../properties/support/cli.js"
import { needs, node22, onPath } from "../../properties/support/needs.js"

const EXAMPLE = join(root, "docs/examples/release-notes")
const runWith = ({ env, cwd }, [program, ...words], ...args) =>
  spawnSync(program, [...words, bin, ...args], { env, cwd, encoding: "utf8" })

describe("without SQLite's addon", () => {
  it.runIf(needs("SKILLBOOK_TEST_NODE22", node22))("Node 22 shares a library and its folders, quietly", async () => {
    const user = newUser()
    const plain = (...args) => runWith(user, [node22, "--no-addons"], ...args)
    await user.json(["new", "first", "--description", "Comes first."])
    expect(plain("add", EXAMPLE, "-g", "-a", "claude-code")).toMatchObject({ status: 0, stderr: "" })
    expect(existsSync(join(user.home, ".claude/skills/release-notes/SKILL.md"))).toBe(true)
    await user.json(["disable", "release-notes"])
    expect(JSON.parse(plain("--json", "list").stdout)).toEqual(await user.json(["list"]))
    expect(plain("verify")).toMatchObject({ status: 0, stderr: "" })
  })

  it.runIf(process.version.startsWith("v20."))("Node 20 says what to run", () => {
    for (const command of ["list", "doctor"]) {
      const { status, stdout, stderr } = runWith(newUser(), [process.execPath, "--no-addons"], command)
      expect(status).toBe(1)
      expect(stdout + stderr).toMatch(/Node 22\.16 or later.*\n +npm run install --prefix ".*better-sqlite3"\n/)
    }
  })
})

it("ships no addon, which would fit one machine only", () => {
  expect(readdirSync(join(root, "dist"), { recursive: true }).filter((path) => path.endsWith(".node"))).toEqual([])
})

it.runIf(needs("bwrap", onPath("bwrap")))("a read-only install keeps its code cache in the user's folder", async () => {
  const user = newUser()
  const dist = join(root, "dist")
  const readOnly = (source) => ["bwrap", "--dev-bind", "/", "/", "--ro-bind", source, dist, process.execPath]
  const caches = () => readdirSync(join(user.env.SKILLBOOK_HOME, "code-cache"), { recursive: true })

  expect(runWith(user, readOnly(dist), "--version").status).toBe(0)
  expect(existsSync(user.env.SKILLBOOK_HOME)).toBe(false)

  await user.json(["add", EXAMPLE])
  expect(runWith(user, readOnly(dist), "log").stdout).toContain("release-notes")
  const first = caches()
  expect(first).toEqual([expect.any(String), expect.stringContaining("/log-v")])

  cpSync(join(dist, "cli"), join(user.cwd, "upgraded/cli"), {
    recursive: true,
    filter: (path) => !path.endsWith("cache"),
  })
  expect(runWith(user, readOnly(join(user.cwd, "upgraded")), "log").stdout).toContain("release-notes")
  expect(caches()).toHaveLength(2)
  expect(caches()).not.toContain(first[0])
})
