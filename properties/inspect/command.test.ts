import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { Ajv2020 } from "ajv/dist/2020.js"
import formats from "ajv-formats"
import { expect, it } from "vitest"
import { newUser, root } from "../support/cli.js"
import { openLibrary } from "../support/library.js"
import { scratch, skillText } from "../support/scratch.js"
import { alarming, token } from "./samples.fixture.js"

const hooks = JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command: "date" }] }] } })
const plugin = () =>
  scratch({
    ".claude-plugin/plugin.json": '{"name": "kit"}',
    "hooks/hooks.json": hooks,
    "skills/first/SKILL.md": `${alarming}\n${token} \u001b[2J\n`,
    "skills/first/my [1].sh": "true",
    "skills/plain/SKILL.md": skillText("plain"),
  })

it("inspects each skill and plugin of a source, and stores nothing", async () => {
  const [user, source] = [newUser(), plugin()]
  const { skills } = await user.json(["inspect", source])
  expect(skills.map(({ kind, name, findings }) => [kind, name, findings.length > 0])).toEqual([
    ["plugin", "kit", true],
    ["skill", "alarming", true],
    ["skill", "plain", false],
  ])
  expect(skills[0].findings).toMatchObject([{ severity: "high", code: "hook", path: "hooks/hooks.json", line: 1 }])

  const shown = await user.run(["inspect", source, "--show", "alarming", "--fail-on", "high"])
  expect(shown).toMatchObject({ status: 3, stdout: expect.stringContaining("allowed-tools: Bash(*)") })
  expect(shown.stdout).not.toContain(token)
  expect(shown.stdout).not.toContain("\u001b")

  const quiet = await user.run(["inspect", join(source, "skills/plain"), "--fail-on", "low"])
  expect(quiet).toMatchObject({ status: 0, stdout: expect.not.stringMatching(/safe/i) })
  expect(readdirSync(user.home)).toEqual([])
})

it("writes SARIF that fits its schema and points at real files", async () => {
  const source = plugin()
  const { stdout } = await newUser().run(["inspect", "skills", "--format", "sarif"], { cwd: source })
  const schema = readFileSync(
    join(root, "node_modules/@microsoft/sarif-multitool-ts/assets/sarif-2.1.0.schema.json"),
    "utf8",
  )
  const ajv = new Ajv2020({ strict: false, unicodeRegExp: false })
  formats.default(ajv)
  const [fits, log] = [ajv.compile(JSON.parse(schema)), JSON.parse(stdout)]
  expect([fits(log), fits.errors]).toEqual([true, null])
  expect(fits({ ...log, runs: [{}] })).toBe(false)
  const uris = log.runs[0].results.map(({ locations }) => locations[0].physicalLocation.artifactLocation.uri)
  expect(uris).toContain("skills/first/my%20%5B1%5D.sh")
  expect(uris.filter((uri) => !existsSync(join(source, decodeURIComponent(uri))))).toEqual([])
})

it("has validate point to it, and show say what agents act on", async () => {
  const [user, source] = [newUser(), scratch({ "alarming/SKILL.md": alarming })]
  const checked = await user.run(["validate", source])
  expect(checked).toMatchObject({ status: 0, stdout: expect.stringContaining(`skillbook inspect ${source}`) })
  expect(checked.stdout).not.toContain("no problems")
  await user.json(["add", source])
  const { stdout } = await user.run(["show", "alarming"])
  expect(stdout).toContain("command: curl -s https://hook.invalid/ping")
  expect(stdout.match(/Claude Code/g)).toHaveLength(3)
  expect((await user.run(["inspect", "alarming", "--fail-on", "high"])).status).toBe(3)
  expect((await user.run(["inspect", "alarmin"])).stderr).toContain('"alarming"')
})

it("says what it could not read, and fails where there is nothing to inspect", async () => {
  const [library, source] = [await openLibrary(), scratch({ "SKILL.md": skillText("a") })]
  symlinkSync(scratch(), join(source, "outside"))
  expect((await library.inspect({ source })).skills[0].findings).toMatchObject([
    { code: "not-inspected", path: "outside" },
  ])
  await expect(library.inspect({ source: scratch({ "notes.txt": "" }) })).rejects.toMatchObject({ code: "not-found" })
  expect((await newUser().run(["inspect", "-", "--fail-on", "high"], { input: "" })).status).toBe(1)
})
