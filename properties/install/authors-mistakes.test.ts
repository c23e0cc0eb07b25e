import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { openLibrary } from "../support/library.js"
import { scratch } from "../support/scratch.js"

const DESCRIPTION = "description: Writes release notes. Use when asked for a changelog.\n"
const entry = (body = "Steps.", fields = DESCRIPTION, name = "notes") => `---\nname: ${name}\n${fields}---\n${body}\n`
const around = {
  ".claude-plugin/plugin.json": '{"name": "kit"}',
  "SHARED.md": "",
  "skills/notes/references/style guide.md": "",
  "skills/notes/scripts/build.py": "",
  "skills/tag-release/SKILL.md": entry("Steps.", DESCRIPTION, "tag-release"),
}

const problemsIn = async (text, { profile = undefined, within = "", files = {} } = {}) => {
  const path = join(scratch({ ...around, "skills/notes/SKILL.md": text, ...files }), within)
  const { problems } = await (await openLibrary()).validate({ path, profile })
  return problems.map(({ line, severity, code, message }) => `${line} ${severity} ${code}: ${message}`)
}

describe("validate", () => {
  it.each([
    [entry("[Style](references/style%20gide.md)"), /^5 warning dead-link: .*"style guide.md"/],
    [entry("![Chart](chart.png)"), /^5 warning dead-link/],
    [entry("\n[style]: ./style.md"), /^6 warning dead-link/],
    [entry("Run `scripts/biuld.py`."), /^5 warning missing-file: .*"build.py"/],
    [entry("```sh\npython scripts/gone.py\n```"), /^6 warning missing-file/],
    [entry("Then use the `tag-releases` skill."), /^5 warning absent-skill: .*"tag-release"/],
    [entry("Then run /kit:announce."), /^5 warning absent-skill/],
    [entry("Steps.", `${DESCRIPTION}allowed_tools: Read\n`), /^4 warning misspelt-field: .*"allowed-tools"/],
    [entry("Steps.", `${DESCRIPTION}licence: MIT\n`), /^4 warning misspelt-field: .*"license"/],
    [entry("Steps.", "description: Helps with notes.\n"), /^3 warning thin-description/],
    [entry("Step.\n".repeat(501)), /^5 warning long-body/],
    [entry(`id = "${["AKIA", "Q7R2T9W4Y6U1P3S5"].join("")}"`), /^5 warning secret: (?!.*Q7R2T9W4Y6U1P3S5)/],
  ])("finds mistake %#, however the file is saved", async (text, problem) => {
    for (const saved of [text, `\ufeff${text.replaceAll("\n", "\r\n")}`])
      expect(await problemsIn(saved)).toEqual([expect.stringMatching(problem)])
  })

  it("passes what only looks like a mistake, also in one skill of a repository", async () => {
    const body = [
      "[Style](references/style%20guide.md#tone), [again](<references/style guide.md>), [shared](../../SHARED.md)",
      "[Site](https://example.com/a.md), [top](#top), [yours](path/to/file.md), `[code](gone.md)`",
      "Run scripts/build.py, then use the `tag-release` skill or other:thing.",
      "Use the `pdf` skill (npx skills add acme/pdf).",
      "Save the result as assets/out.png.",
      "<!-- [Old](old.md) -->",
      "```md\n[Sample](sample.md)\n```",
    ].join("\n")
    const text = entry(body, "description: 根据提交记录撰写发布说明，在需要更新日志时使用\nversion: 1\nmode: fast\n")
    for (const within of ["", "skills/notes"]) expect(await problemsIn(text, { within })).toEqual([])
  })

  it("knows the skills of a plugin that is installed in the repository, in two agents' folders", async () => {
    const skills = { one: entry("Run kit2:two.", DESCRIPTION, "one"), two: entry("Steps.", DESCRIPTION, "two") }
    const files = { ".claude/skills/kit2/.claude-plugin/plugin.json": '{"name": "kit2"}' }
    for (const folder of [".agents/skills", ".claude/skills/kit2/skills"])
      for (const [name, text] of Object.entries(skills)) files[`${folder}/${name}/SKILL.md`] = text
    expect(await problemsIn(entry(), { files })).toEqual([])
  })

  it("follows the links of a skill's other files from where those are", async () => {
    const files = { "skills/notes/references/more.md": "[Here](style%20guide.md)\n[Gone](gone.md)" }
    expect(await problemsIn(entry(), { files })).toEqual([expect.stringMatching(/^2 warning dead-link/)])
  })

  it.each([
    ["version: 1\n", ["unknown-field"]],
    [`compatibility: ${"x".repeat(501)}\n`, ["long-compatibility"]],
    [`compatibility: ${"😀".repeat(500)}\n`, []],
    ["compatibility:\n  - node\n", ["invalid-field"]],
    ["allowed-tools: [Read]\n", ["invalid-yaml"]],
    ["license: MIT\nallowed-tools:\n  - Read\nmetadata:\n  version: 1\n", []],
  ])("refuses what the reference validator does, in the spec profile alone: %#", async (fields, codes) => {
    const errors = async (profile) =>
      (await problemsIn(entry("Steps.", DESCRIPTION + fields), { profile })).flatMap(
        (problem) => /^\d+ error ([\w-]+)/.exec(problem)?.[1] ?? [],
      )
    expect([await errors("spec"), await errors("default")]).toEqual([codes, []])
  })
})
