import { lstatSync, readdirSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { parse } from "jsonc-parser"
import { describe, expect, it } from "vitest"
import { read, replaceIn, write } from "../../properties/support/folders.js"
import { scratch } from "../../properties/support/scratch.js"
import { HOOKED_AGENTS } from "./agents.js"
import { areHooksWorking, removeHookSetup, setUpHooks } from "./setup.js"

const SETTINGS = ".claude/settings.json"

const userWith = (files = {}, agent = "claude-code") => {
  const home = scratch(files)
  const place = { home: scratch(), env: { HOME: home } }
  const spool = join(place.home, "spool/library")
  const run = (work) => Effect.runPromise(Effect.merge(work))
  return {
    home,
    setUp: (program = "skillbook") => run(setUpHooks(agent, [program, "hook", agent], spool, place)),
    remove: () => run(removeHookSetup(agent, place)),
    working: () => run(areHooksWorking(agent, spool, place)),
    text: () => read(home, SETTINGS),
  }
}

const theirs = '{"matcher": "Edit", "hooks": [{"type": "command", "command": "fmt"}]}'
const saved = {
  empty: "",
  "an empty object": "{}",
  "only a comment": "// mine",
  "empty keys": '{"hooks": {"PostToolUse": []}}',
  "others' hooks": `{\n  "model": "x",\n  "hooks": {\n    "PostToolUse": [${theirs}]\n  }\n}\n`,
  "a BOM, CRLF, tabs and comments": `\ufeff{ // mine\r\n\t"hooks": { /* a, b */\r\n\t\t"SessionStart": [ // first\r\n\t\t\t${theirs},\r\n\t\t],\r\n\t},\r\n}`,
}

describe.each(Object.entries(saved))("settings with %s", (_, text) => {
  it("get hooks once, and then their own bytes back", async () => {
    const user = userWith({ [SETTINGS]: text })
    expect([await user.setUp(), await user.setUp()]).toMatchObject([{ changed: true }, { changed: false }])
    expect(await user.working()).toBe(true)
    await user.setUp("/moved here/skillbook")
    expect(user.text().match(/'\/moved here\/skillbook' hook|"skillbook hook/g)).toEqual(
      Array(4).fill("'/moved here/skillbook' hook"),
    )
    expect(await user.working()).toBe(false)
    expect([await user.remove(), await user.remove()]).toMatchObject([{ changed: true }, { changed: false }])
    expect(user.text()).toBe(text)
  })

  it("keep what was added in between, and their comments", async () => {
    const user = userWith({ [SETTINGS]: text })
    await user.setUp()
    write(user.home, SETTINGS, user.text().replace("{", '{"theme": "dark",'))
    await user.remove()
    const errors = []
    const left = parse(user.text().replace("\ufeff", ""), errors, { allowTrailingComma: text.includes("],") })
    expect([left, errors]).toEqual([{ theme: "dark", ...parse(text.replace("\ufeff", "")) }, []])
    for (const comment of text.match(/\/\/ \w+|\/\*.*\*\//g) ?? []) expect(user.text()).toContain(comment)
  })
})

it.each(HOOKED_AGENTS)("leaves no file or folder of %s behind", async (agent) => {
  const user = userWith({}, agent)
  const { warnings } = await user.setUp()
  expect(warnings.map(({ code }) => code)).toEqual(agent === "codex" ? ["needs-approval"] : [])
  await user.remove()
  expect(readdirSync(user.home)).toEqual([])
})

it("keeps a handler that the user put beside its own", async () => {
  const user = userWith()
  await user.setUp()
  const settings = JSON.parse(user.text())
  settings.hooks.SessionStart[0].hooks.push({ type: "command", command: "echo hook claude-code" })
  write(user.home, SETTINGS, JSON.stringify(settings))
  await user.remove()
  expect(JSON.parse(user.text())).toEqual({
    hooks: { SessionStart: [{ matcher: "compact", hooks: [{ type: "command", command: "echo hook claude-code" }] }] },
  })
})

it("writes through a symlink", async () => {
  const user = userWith({ "dotfiles/claude.json": "{}\n", ".claude/other": "" })
  symlinkSync("../dotfiles/claude.json", join(user.home, SETTINGS))
  await user.setUp()
  expect(read(user.home, "dotfiles/claude.json")).toContain("hook claude-code")
  await user.remove()
  expect([user.text(), lstatSync(join(user.home, SETTINGS)).isSymbolicLink()]).toEqual(["{}\n", true])
})

it.each(['{\n"hooks": []}', '{\n"hooks": {"PreToolUse": 1}}', '{"hooks": {},\n"hooks": {}}', '{\n"a" 1}'])(
  "refuses %j by its line",
  async (text) => {
    const user = userWith({ [SETTINGS]: text })
    expect(await user.setUp()).toMatchObject({
      code: "invalid-input",
      message: expect.stringContaining("settings.json:2:"),
    })
    expect(user.text()).toBe(text)
  },
)

it("says when all hooks are switched off", async () => {
  const user = userWith({ [SETTINGS]: '{"disableAllHooks": true}' })
  expect([(await user.setUp()).warnings, await user.working()]).toMatchObject([[{ code: "hooks-off" }], false])
})

it("neither replaces nor removes an opencode plugin that was edited", async () => {
  const [user, plugin] = [userWith({}, "opencode"), ".config/opencode/plugins/skillbook.js"]
  await user.setUp()
  replaceIn(user.home, plugin, "5000", "9000")
  expect([await user.setUp(), await user.remove()]).toMatchObject([
    { code: "invalid-input" },
    { code: "invalid-input" },
  ])
  expect(read(user.home, plugin)).toContain("9000")
})
