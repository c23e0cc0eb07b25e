import { existsSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { newUser } from "../../../properties/support/cli.js"
import { scratch } from "../../../properties/support/scratch.js"

const skill = (name, description) => `---\nname: ${name}\ndescription: ${description}\n---\nGo.\n`
const evals = JSON.stringify({
  skill_name: "notes",
  evals: [
    { id: 1, prompt: "Write the changelog", expected_output: "A changelog." },
    { id: 2, prompt: "Tag and ship the release" },
    { id: 3, prompt: "Feed the zebras" },
    { id: 4, prompt: "Ship it", should_trigger: false },
  ],
})
const notes = (description) => scratch({ "SKILL.md": skill("notes", description), "evals/evals.json": evals })
const ranks = ({ results }) => results.map(({ rank, beatenBy, passed }) => [rank, beatenBy, passed])

it("ranks a folder as search does once it is added, in place of the library's copy", async () => {
  const user = newUser()
  await user.json(["add", scratch({ "SKILL.md": skill("shipping", "Tags and ships a release.") })])
  const folder = notes("Writes the changelog of a release.")
  const drafted = await user.json(["test", folder])
  expect(ranks(drafted)).toEqual([
    [1, [], true],
    [2, ["shipping"], false],
    [null, [], false],
    [null, ["shipping"], true],
  ])

  await user.json(["add", folder])
  expect(await user.json(["test", "notes"])).toEqual(drafted)
  const edited = await user.json(["test", notes("Feeds zebras.")])
  expect([edited.among, edited.results.map(({ rank }) => rank)]).toEqual([2, [null, null, 1, null]])

  const { status, stdout } = await user.run(["test", "notes", "--strict"])
  expect([status, stdout]).toEqual([1, expect.stringMatching(/beaten by shipping.*not a model's choice/s)])
})

it("lets a folder's skills compete, reads a list of queries, and makes no library", async () => {
  const user = newUser()
  const folder = scratch({
    "skills/a/SKILL.md": skill("a", "Counts zebras and other animals."),
    "skills/a/evals/trigger_eval.json": '\uFEFF[\r\n{"query": "zebras", "should_trigger": true}\r\n]',
    "skills/b/SKILL.md": skill("b", "Zebras."),
  })
  expect(ranks(await user.json(["test", folder]))).toEqual([[2, ["b"], false]])
  expect(existsSync(join(user.home, ".skillbook"))).toBe(false)
})

it.each([
  [{}, /no prompts to test/],
  [{ "evals/evals.json": '{"evals": [' }, /evals\.json/],
  [{ "evals/evals.json": '{"evals": [{"id": 7}]}' }, /eval 7 has no "prompt"/],
])("fails with the cause when there is nothing to run (%#)", async (files, message) => {
  const { status, stderr } = await newUser().run(["test", scratch({ "SKILL.md": skill("a", "A."), ...files })])
  expect([status > 0, stderr]).toEqual([true, expect.stringMatching(message)])
})

it("has doctor name the skills that compete, until one is disabled", async () => {
  const user = newUser()
  const source = scratch({
    "a/SKILL.md": skill("pdf-forms", "Fill in PDF forms and extract their fields."),
    "b/SKILL.md": skill("form-filler", "Fills PDF forms, and extracts fields."),
    "c/SKILL.md": skill("pdf-merge", "Join, split and rotate the pages of PDF files."),
  })
  await user.json(["add", source, "--all"])
  const pairs = async () => (await user.run(["doctor"])).stdout.match(/\S*(pdf|form)\S* and \S+/g)
  expect(await pairs()).toEqual(["form-filler and pdf-forms"])
  await user.json(["disable", "form-filler"])
  expect(await pairs()).toBeNull()
})
