import { readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import Ajv from "ajv"
import addFormats from "ajv-formats"
import Papa from "papaparse"
import { expect, it } from "vitest"
import { newComputer } from "../../../adapters/agent-folders/computer.fixture.js"
import { token } from "../../../properties/inspect/samples.fixture.js"
import { root } from "../../../properties/support/cli.js"
import { gitRepository } from "../../../properties/support/git-repository.js"
import { scratch, skillText } from "../../../properties/support/scratch.js"
import { asCsv } from "./csv.js"
import { asCycloneDx } from "./cyclonedx.js"

const FORMULA = '=HYPERLINK("https://example.invalid"); 1'

const installed = async () => {
  const repository = gitRepository({
    "lone/007/SKILL.md": skillText("007", "Steps.", `license: '${FORMULA}'\n`),
    "lone/bare/SKILL.md": skillText("bare"),
    "lone/bare/run.sh": "echo",
    "lone/filed/SKILL.md": skillText("filed", "Steps.", "license: Complete terms in LICENSE.txt\n"),
    "lone/filed/LICENSE.txt": "\n   Apache License\n   Version 2.0, January 2004\n",
    "kit/.claude-plugin/plugin.json": '{"name":"kit","version":"1.10","license":"MIT"}',
    "kit/skills/notes/SKILL.md": skillText("notes"),
  })
  const computer = newComputer()
  const source = `file://${repository.folder}`
  await computer.must("addTo", { source, all: true, scripts: "keep", agents: ["claude-code"] })
  return { computer, commit: repository.first, items: (await computer.must("report")).installed }
}

it("lists the library and the project's pins, with commits, licences and findings", async () => {
  const { computer, commit, items } = await installed()
  const licenses = { "007": FORMULA, bare: "unknown", filed: "Apache-2.0", kit: "MIT", notes: "MIT" }
  for (const scope of ["library", "project"]) {
    const own = items.filter((item) => item.scope === scope)
    expect(Object.fromEntries(own.map(({ name, license }) => [name, license]))).toEqual(licenses)
    for (const item of own) expect(item).toMatchObject({ commit, inspected: true })
    expect(own.find(({ name }) => name === "bare").findings).toMatchObject([{ path: "run.sh" }])
  }

  rmSync(join(computer.project, ".claude"), { recursive: true })
  const report = await computer.must("report")
  expect(report.warnings).toMatchObject([{ code: "not-inspected" }])
  expect(report.installed.filter(({ inspected }) => !inspected)).toHaveLength(5)
})

it("writes CSV in which text stays text, and CycloneDX that fits its schema", async () => {
  const { items } = await installed()
  const rows = Papa.parse(asCsv(items), { header: true }).data
  expect(rows).toHaveLength(items.length)
  expect(rows[0]).toMatchObject({ name: "'007", license: `'${FORMULA}`, high: "0" })
  expect(rows.find(({ name }) => name === "kit").version).toBe("'1.10")

  const schema = (name) =>
    JSON.parse(
      readFileSync(
        join(root, `node_modules/@cyclonedx/cyclonedx-library/res/schema/${name}.SNAPSHOT.schema.json`),
        "utf8",
      ),
    )
  const ajv = addFormats(new Ajv({ strict: false, formats: { "iri-reference": true, "idn-email": true } }))
  for (const name of ["spdx", "jsf-0.82"])
    ajv.addSchema(schema(name), `http://cyclonedx.org/schema/${name}.SNAPSHOT.schema.json`)
  const validate = ajv.compile(schema("bom-1.6"))
  const onGitHub = { ...items[0], name: "x", origin: { kind: "github", location: "Acme/skills", path: "a b/c" } }
  const bom = JSON.parse(JSON.stringify(asCycloneDx([...items, onGitHub], "1.0.0")))
  expect(validate(bom) || validate.errors).toBe(true)
  expect(bom.components.at(-1).purl).toBe(`pkg:github/acme/skills@${items[0].commit}#a%20b/c`)
  expect(validate({ ...bom, components: [{ ...bom.components[0], licenses: [{ license: { id: "None" } }] }] })).toBe(
    false,
  )
})

it("gives no secret that stands where a licence should", async () => {
  const { must } = newComputer()
  await must("add", { source: scratch({ "SKILL.md": skillText("keyed", "Steps.", `license: Key ${token}\n`) }) })
  expect((await must("report")).installed).toMatchObject([{ license: "Key [secret]" }])
})
