import { spawnSync } from "node:child_process"
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { bin, newUser, onServer } from "../../properties/support/cli.js"
import { needs, onPath } from "../../properties/support/needs.js"
import { scratch, skillText } from "../../properties/support/scratch.js"
import { Cli } from "./cli.js"
import { groups } from "./groups.js"
import { buildProgram } from "./program.js"
import { ALL_COMMANDS, DAILY, TOPICS } from "./topics.js"

const withSkill = async (text = skillText("notes"), files = {}) => {
  const user = newUser()
  await user.json(["add", scratch({ "SKILL.md": text, ...files })])
  return user
}

/** An editor that replaces the file's text. */
const writing = (text) => {
  const folder = scratch({
    "text.md": text,
    "editor.cjs": 'require("fs").copyFileSync(__dirname + "/text.md", process.argv[2])',
  })
  return { env: { EDITOR: `"${process.execPath}" "${join(folder, "editor.cjs")}"` } }
}

const previews = ["--dry-run", "--list", ...(onServer() ? [] : ["--dry-run -a claude-code"])]

it.each(previews)("writes nothing for add %s", async (flags) => {
  const user = newUser()
  const { skills } = await user.json(["add", scratch({ "SKILL.md": skillText("notes") }), ...flags.split(" ")])
  expect(skills).toMatchObject([{ name: "notes" }])
  expect([existsSync(user.env.SKILLBOOK_HOME), readdirSync(user.cwd)]).toEqual([false, []])
})

describe("every command", () => {
  it.skipIf(onServer())("is where the table of groups says, with examples in its help", async () => {
    for (const { commands } of groups) {
      const program = await buildProgram(new Cli(false), commands[0])
      expect(program.commands.map((command) => command.name()).sort()).toEqual(commands.toSorted())
      for (const command of program.commands) {
        let help = ""
        command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp()
        expect(help, command.name()).toContain("Examples:")
      }
    }
  })

  it("is in one topic of the help, and the overview has the everyday ones", async () => {
    expect(ALL_COMMANDS.toSorted()).toEqual(groups.flatMap(({ commands }) => commands).sort())
    expect(Object.keys(TOPICS).filter((topic) => ALL_COMMANDS.includes(topic))).toEqual([])
    const user = newUser()
    const help = async (...words) => (await user.run(words)).stdout
    const commandsIn = (text) => ALL_COMMANDS.filter((name) => new RegExp(`^  ${name} `, "m").test(text))
    const overview = await help("--help")
    expect(commandsIn(overview)).toHaveLength(DAILY.length)
    expect([await help(), await help("help")]).toEqual([overview, overview])
    expect(commandsIn(await help("help", "--all"))).toEqual(ALL_COMMANDS)
    expect(commandsIn(await help("help", "sharing"))).toEqual(TOPICS.sharing.commands)
    expect(await help("help", "plugin", "pack")).toBe(await help("plugin", "pack", "--help"))
    expect(await user.run(["help", "shering"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('"sharing"'),
    })
  })

  it("fails with one JSON document and the status of its kind", async () => {
    const user = await withSkill()
    const failure = async (...args) => {
      const { status, stdout, stderr } = await user.run([...args, "--json"])
      return { status, stderr, ...JSON.parse(stdout).error }
    }
    expect(await failure("show", "note")).toMatchObject({
      status: 1,
      stderr: "",
      message: expect.stringContaining('mean "notes"'),
    })
    expect(await failure("lst")).toMatchObject({ status: 2, code: "usage", message: expect.stringContaining("list") })
    expect(await failure("log", "--limit", "ten")).toMatchObject({ status: 2, message: expect.stringContaining("ten") })
    expect((await failure("add", "-s", "notes", "./kit")).message).toContain("Put it before --skill")
    expect(await failure("purge", "notes")).toMatchObject({ status: 3, code: "needs-confirmation" })
    if (!onServer()) expect(statSync(user.env.SKILLBOOK_HOME).mode & 0o777).toBe(0o700)
  })

  it("keeps a skill's control characters from the terminal, and fits tables to it", async () => {
    const user = await withSkill(
      '---\nname: notes\ndescription: "\\e[2J 很长的说明很长的说明很长的说明很长的说明"\n---\n\u001b]0;x\u0007\u009b\n',
    )
    for (const args of [
      ["list"],
      ["show", "notes"],
      ["diff", "--change", "1"],
      ["load", "notes", "--thread", "t"],
      ["show", "notes", "--json"],
    ]) {
      const { status, stdout, stderr } = await user.run(args)
      expect([status, (stdout + stderr).replaceAll("\n", "")]).toEqual([0, expect.not.stringMatching(/\p{Cc}/u)])
    }
    const [, row] = (await user.run(["list"], { env: { COLUMNS: "50" } })).stdout.split("\n")
    expect(row).toMatch(/…$/)
    expect(row.replace(/\p{Script=Han}/gu, "xx").length).toBeLessThanOrEqual(50)
  })
})

describe("editing", () => {
  it("saves what the editor wrote", async () => {
    const user = newUser()
    await user.json(["new", "notes", "-d", "Use when: a #1 ships"])
    expect(await user.json(["show", "notes"])).toMatchObject({ description: "Use when: a #1 ships", source: "user" })
    await user.json(["edit", "notes"], writing(skillText("notes", "Edited.")))
    expect((await user.json(["show", "notes"])).body).toBe("Edited.\n")
  })

  it("keeps text that it cannot save, and takes it up again", async () => {
    const user = await withSkill()
    const { status, stderr } = await user.run(["edit", "notes"], writing("---\nname: notes\n---\nAn hour of work."))
    const [, draft] = /kept in (.*)/.exec(stderr)
    expect([status, readFileSync(draft, "utf8")]).toEqual([3, expect.stringContaining("An hour of work.")])
    expect(await user.json(["log"])).toHaveLength(1)
    writeFileSync(draft, skillText("notes", "An hour of work."))
    expect(await user.json(["edit", "notes", "--file", draft])).toMatchObject({ changed: true })
  })

  it("does not overwrite a change made while the editor was open", async () => {
    const user = await withSkill()
    const other = join(scratch({ "b.md": skillText("notes", "Theirs.") }), "b.md")
    const EDITOR = `"${process.execPath}" "${bin}" edit notes --file "${other}" && ${writing(skillText("notes", "Mine.")).env.EDITOR}`
    expect(await user.run(["edit", "notes"], { env: { EDITOR } })).toMatchObject({
      status: 3,
      stderr: expect.stringContaining("kept in"),
    })
    expect((await user.json(["show", "notes"])).body).toBe("Theirs.\n")
  })
})

it("takes changes back, and purges", async () => {
  const { json, run } = await withSkill()
  await json(["edit", "notes", "-f", "-"], { input: skillText("notes", "Edited.") })
  expect((await run(["diff", "notes"])).stdout).toContain("+Edited.")
  await json(["restore", "notes", "--to", "1"])
  await json(["undo"])
  expect((await json(["show", "notes"])).body).toBe("Edited.\n")
  await json(["copy", "notes", "spare"])
  await json(["set", "add", "both", "notes", "spare"])
  await json(["remove", "@both"])
  await json(["purge", "notes", "-y"])
  expect((await run(["restore", "notes", "--to", "1"])).stderr).toContain("purged")
  expect(await json(["verify"])).toMatchObject({ ok: true })
})

it("exports in each format, and over nothing without --force", async () => {
  const user = await withSkill(skillText("notes"), { "references/a.md": "A" })
  await user.json(["export", "notes", "--out", "out"])
  expect(readFileSync(join(user.cwd, "out/references/a.md"), "utf8")).toBe("A")
  expect((await user.run(["export", "notes", "--out", "out"])).status).toBe(3)
  expect((await user.run(["export", "notes", "--out", "a.md"])).status).toBe(3)
  await user.json(["export", "notes", "--out", "a.zip"])
  const other = newUser()
  await other.json(["add", join(user.cwd, "a.zip")])
  expect((await other.json(["list"]))[0].digest).toBe((await user.json(["list"]))[0].digest)
  await user.json(["new", "plain", "-d", "One file."])
  await user.json(["export", "plain", "--out", ".", "--format", "md"])
  expect(existsSync(join(user.cwd, "plain.SKILL.md"))).toBe(true)
})

it("exports through no symlink that it finds in the folder", async () => {
  const [user, out] = [await withSkill(), scratch()]
  symlinkSync(join(user.cwd, "elsewhere"), join(out, "SKILL.md"))
  expect((await user.run(["export", "notes", "--out", out])).status).toBe(3)
  await user.json(["export", "notes", "--out", out, "--force"])
  expect(readFileSync(join(out, "SKILL.md"), "utf8")).toBe(skillText("notes"))
  expect(existsSync(join(user.cwd, "elsewhere"))).toBe(false)
})

it("moves a library through a backup file, and restores nothing from a cut one", async () => {
  const [user, other] = [await withSkill(), newUser()]
  const { path } = await user.json(["backup", "--out", "library.backup"])
  const cut = join(scratch({ cut: readFileSync(path).subarray(0, -9) }), "cut")
  expect(await other.run(["restore-backup", cut])).toMatchObject({
    status: 3,
    stderr: expect.stringContaining("cut short"),
  })
  expect(await other.json(["verify"])).toMatchObject({ events: 0, blobs: 0 })
  await other.json(["restore-backup", path])
  expect(await other.json(["verify"])).toEqual(await user.json(["verify"]))
})

it.skipIf(onServer())("writes no backup over the library itself, even by force", async () => {
  const user = await withSkill()
  const out = join(user.env.SKILLBOOK_HOME, "library.sqlite")
  expect(await user.run(["backup", "--force", "--out", out])).toMatchObject({ status: 3 })
  expect(await user.json(["list"])).toMatchObject([{ name: "notes" }])
})

it.runIf(needs("bash", onPath("bash")))("completes commands, options and names in bash", async () => {
  const user = await withSkill()
  const script = (await user.run(["completion", "bash"])).stdout
  const complete = (...words) => {
    const call = `skillbook() { "${process.execPath}" "${bin}" "$@"; }\n${script}\nCOMP_WORDS=(skillbook "$@"); COMP_CWORD=$#; _skillbook; echo "\${COMPREPLY[*]}"`
    return spawnSync("bash", ["-c", call, "bash", ...words], { env: user.env, encoding: "utf8" }).stdout.trim()
  }
  expect(complete("rest")).toBe("restore restore-backup")
  expect(complete("show", "n")).toBe("notes")
  expect(complete("add", "--on")).toBe("--on-conflict")
  expect(complete("add", "--scripts", "")).toBe("keep drop")
})
