import { readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import fc from "fast-check"
import { expect, it } from "vitest"
import { newComputer } from "../adapters/agent-folders/computer.fixture.js"
import { openDatabase } from "../adapters/sqlite/driver/open.js"
import { readQuickly } from "../adapters/sqlite/quick-read.js"
import { sqliteStore } from "../adapters/sqlite/store.js"
import { Cli } from "../hosts/cli/cli.js"
import { candidates, TAKE_NAMES } from "../hosts/cli/completions.js"
import { buildProgram } from "../hosts/cli/program.js"
import * as answers from "../hosts/cli/quick/answers.js"
import { newUser, root } from "./support/cli.js"
import { read, write } from "./support/folders.js"
import { seed } from "./support/needs.js"
import { scratch, skillText } from "./support/scratch.js"

const source = () =>
  scratch({
    "notes/SKILL.md": `\ufeff${skillText("notes", "Écrire \u001b[31m 笔记")}`.replaceAll("\n", "\r\n"),
    "notes/refs/a.md": "more",
    "plans/SKILL.md": skillText("plans"),
    "kit/.claude-plugin/plugin.json": '{"name": "kit"}',
    "kit/skills/brief/SKILL.md": skillText("brief"),
    "kit/skills/draft/SKILL.md": skillText("draft"),
    "kit/commands/ship.md": "---\ndescription: Ships it\n---\nShip.",
  })

const name = fc.constantFrom("notes", "plans", "brief", "draft", "ship", "mine")
const names = fc.constantFrom(["notes"], ["plans"], ["kit"], ["kit:brief"], ["mine"])
const agents = fc.subarray(["claude-code", "codex", "cursor"], { minLength: 1 })
const step = (operation, input = {}) => fc.tuple(fc.constant(operation), fc.record(input))
const steps = fc.oneof(
  step("link", { names, agents, global: fc.boolean() }),
  step("link", { names, agents, global: fc.boolean() }),
  step("unlink", { names, global: fc.boolean() }),
  ...["disable", "enable", "remove"].map((operation) => step(operation, { name })),
  step("load", { name, thread: fc.constantFrom("a", "b") }),
  step("pluginDisable", { id: fc.constant("kit") }),
  step("create", { text: fc.constant(skillText("mine")) }),
  step("undo"),
)

it("gives what the operations give, after any commands", () =>
  fc.assert(
    fc.asyncProperty(fc.array(steps, { minLength: 5, maxLength: 10 }), async (commands) => {
      const file = join(scratch(), "library.sqlite")
      const { home, project, call, must } = newComputer(sqliteStore(file))
      await must("add", { source: source(), all: true })
      await must("link", { names: ["plans"], agents: ["codex"] })
      const use = { machine: read(home, ".skillbook/folders/machine"), folder: `${project}/src` }
      for (const [operation, input] of commands) {
        await call(operation, input)
        const listed = await must("list", { use })
        const shown = await Promise.all(listed.map(({ name }) => must("show", { name })))
        const found = await must("search", { query: "notse work ships", limit: 3 })
        const quick = readQuickly(file, (library) => [
          answers.list(library, { use }),
          answers.list(library, {}),
          listed.map(({ name }) => answers.show(library, name)),
          answers.search(library, "notse work ships", 3),
        ])
        expect(JSON.stringify(quick)).toBe(JSON.stringify([listed, await must("list"), shown, found]))
      }
    }),
    { seed, numRuns: 8 },
  ))

it("is bundled without Effect", () => {
  const bundle = (name) => readFileSync(join(root, "dist/cli", name), "utf8").includes("effect/")
  expect([bundle("start.cjs"), bundle("quick.cjs")]).toEqual([true, false])
})

it("completes names quickly only for commands that take nothing else", async () => {
  const program = await buildProgram(new Cli(false))
  for (const command of TAKE_NAMES)
    expect([command, candidates(program, [command], "")]).toEqual([command, { words: [], skills: true }])
})

/** Runs a command both ways, and tells whether it was answered without the main bundle. */
const bothWays = async (user, words) => {
  const spy = scratch({
    "spy.cjs": `const fs = require("fs"), { readFileSync } = fs
      fs.readFileSync = (path, ...rest) => (/start.cjs$/.test(path) && fs.writeSync(2, "usual "), readFileSync(path, ...rest))`,
  })
  const env = { NODE_OPTIONS: `--require ${join(spy, "spy.cjs")}` }
  const first = await user.run(words, { env })
  const usual = await user.run(words, { env: { SKILLBOOK_DEBUG: "1" } })
  expect({ ...first, stderr: first.stderr.replace("usual ", "") }).toEqual(usual)
  return { ...usual, quick: !first.stderr.includes("usual ") }
}

it("prints the same, and leaves what is not ordinary to the usual way", async () => {
  const user = newUser()
  const isQuick = async (line) => (await bothWays(user, line.split(" "))).quick
  expect(await isQuick("list")).toBe(false)
  await user.json(["add", source(), "--all", "-a", "claude-code", "codex"])
  await user.json(["load", "notes", "--thread", "a"])
  expect(await isQuick("list")).toBe(false)

  const { stdout, quick } = await bothWays(user, ["list"])
  expect([quick, stdout]).toEqual([true, expect.stringMatching(/^NAME +KIND +FROM +AGENTS +LAST USED +DESCRIPTION\n/)])
  expect(stdout).toMatch(/^notes +skill +\/\S+ +claude-code, codex +\d{4}-\d\d-\d\d /m)
  expect(stdout).toMatch(/^brief +skill +kit +claude-code, codex +- /m)
  for (const line of ["show notes", "show notes --json", "completion --words -- link plans n"]) {
    expect([line, await isQuick(line)]).toEqual([line, true])
  }
  expect(await isQuick("show note")).toBe(false)
  // The first search makes the index.
  expect([await isQuick("search notes"), await isQuick("search plans work --limit 2")]).toEqual([false, true])

  write(user.cwd, "skillbook.policy.yaml", "revoked: [{ name: notes, reason: No }]")
  expect((await bothWays(user, ["list"])).stdout).toMatch(/^notes +off /m)
  rmSync(join(user.cwd, "skillbook.policy.yaml"))

  const db = openDatabase(join(user.home, ".skillbook/library.sqlite"))
  db.exec("UPDATE blobs SET bytes = CAST(replace(CAST(bytes AS TEXT), 'Ships', 'Sinks') AS BLOB)").close()
  const damaged = await user.run(["list"])
  expect([damaged.status, damaged.stderr]).toEqual([1, expect.stringContaining("damaged")])
})
