import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import fc from "fast-check"
import { expect, it } from "vitest"
import { textOf } from "../../core/kernel/text.js"
import { seed } from "../support/needs.js"
import { scratch, skillText } from "../support/scratch.js"
import { HOOKS, newWorld } from "./world.fixture.js"

// Each text says where it is from and what it was called, so what is forbidden is known without the product's rules.
const markedText = (from, name, { hooks, version }) =>
  skillText(name, `from:${from} was:${name} v${version}`, hooks ? HOOKS : "")

const name = fc.constantFrom("pdf", "notes")
const anyName = fc.constantFrom("pdf", "notes", "pdf", "notes", "pdf-2", "kit", "copy")
const content = fc.record({ hooks: fc.boolean(), script: fc.boolean(), version: fc.nat(1) })
const from = fc.constantFrom("acme", "other", "kit")
const step = (type, fields = {}) => fc.record({ type: fc.constant(type), ...fields })

const add = step("add", { from, name, content, onConflict: fc.constantFrom("rename", "overwrite"), to: fc.nat(2) })
const command = fc.oneof(
  add,
  step("update", { from, name, content }),
  step("adopt", { name, content }),
  step("edit", { name: anyName, content }),
  ...["link", "unlink"].map((type) => step(type, { name: anyName, global: fc.boolean() })),
  ...["enable", "disable", "remove", "copy"].map((type) => step(type, { name: anyName })),
  ...["pluginEnable", "pluginDisable", "install", "undo", "undo", "restoreBackup"].map((type) => step(type)),
  step("restore", { name, to: fc.integer({ min: 1, max: 4 }) }),
)
const policy = fc.record({
  rule: fc.constantFrom("allow", "deny", "scripts", "failOn", "revoked", "misspelt"),
  where: fc.constantFrom("project", "user"),
})

const policyText = (rule, sources) =>
  ({
    allow: `sources: { allow: [${sources}/acme] }`,
    deny: `sources: { deny: [${sources}/other, ${sources}/kit/**, unknown] }`,
    scripts: "scripts: deny",
    failOn: "failOn: high",
    revoked: "revoked: [{ name: pdf }]",
    misspelt: "scrips: deny",
  })[rule]

const forbids = (rule, held) => {
  if (rule === "scripts") return held.includes("run.sh")
  if (rule === "failOn") return held.includes("hooks:")
  if (rule === "misspelt") return true
  // A copy made before the policy is the user's own.
  if (/name: copy|copy\/SKILL/.test(held)) return false
  return rule === "revoked" ? held.includes("was:pdf") : !held.includes("from:acme")
}

/** Everything in the library, switched on, in the lock or in a folder, each with its content. */
const holdings = async (world) => {
  const held = []
  for (const { name, enabled } of await world.must("list")) {
    const text = textOf((await world.must("showFile", { name, path: "SKILL.md" })).bytes)
    const files = (await world.must("show", { name })).files.map(({ path }) => path)
    held.push(...["library", ...(enabled ? ["enabled"] : [])].map((place) => `${place} ${name}/${files} ${text}`))
  }
  for (const folder of [world.project, world.home].map((root) => join(root, ".claude/skills"))) {
    for (const name of existsSync(folder) ? readdirSync(folder) : []) {
      const file = join(folder, name, "SKILL.md")
      if (existsSync(file)) held.push(`${file} ${readdirSync(join(folder, name))} ${readFileSync(file, "utf8")}`)
    }
  }
  return held
}

const write = (folder, from, name, content) => {
  rmSync(folder, { recursive: true, force: true })
  const files = { "SKILL.md": markedText(from, name, content), ...(content.script && { "run.sh": "echo" }) }
  cpSync(scratch(files), folder, { recursive: true })
}

/** Does what a user does by hand first, and gives the request. */
const prepare = async (world, sources, { type, ...one }) => {
  const [agents, scripts, { name, global }] = [["claude-code"], "keep", one]
  if (type === "add" || type === "update") {
    write(join(sources, one.from, "skills", name), one.from, name, one.content)
    if (type === "update") return [type, { yes: true, scripts, keepGoing: true }]
    const source = one.from === "kit" ? join(sources, "kit") : join(sources, one.from, "skills", name)
    const input = { source, scripts, onConflict: one.onConflict, upgrade: one.from === "kit" }
    return one.to === 0 ? [type, input] : ["addTo", { ...input, agents, global: one.to === 2 }]
  }
  if (type === "adopt") {
    const folder = join(world.project, ".claude/skills", name)
    if (!existsSync(folder)) write(folder, "hand", name, one.content)
    return [type, { scripts, offline: true }]
  }
  if (type === "edit") {
    const text = textOf((await world.call("showFile", { name, path: "SKILL.md" })).bytes ?? new Uint8Array())
    return [
      type,
      { name, text: `${one.content.hooks ? text.replace(/(?<!hello)\n---\n/, `\n${HOOKS}---\n`) : text}More.\n` },
    ]
  }
  if (type === "install") rmSync(join(world.project, ".claude"), { recursive: true, force: true })
  if (type === "install") return [type, { scripts }]
  if (type === "link" || type === "unlink") return [type, { names: [name], agents, global }]
  if (type === "restoreBackup") return [type, { bytes: (await world.must("backup")).bytes }]
  return [type, type === "copy" ? { name, to: "copy" } : type.startsWith("plugin") ? { id: "kit" } : one]
}

const TAKING_AWAY = ["unlink", "disable", "remove", "pluginDisable"]

it("never lets the library or a folder gain what a policy forbids, whatever the commands", async () => {
  const seen = { refused: new Set(), gained: 0 }
  const earlier = fc.tuple(fc.array(add, { minLength: 2, maxLength: 3 }), fc.array(command, { maxLength: 3 }))
  const later = fc.array(command, { minLength: 8, maxLength: 12 })
  await fc.assert(
    fc.asyncProperty(earlier, policy, later, async (earlier, { rule, where }, later) => {
      const [world, sources] = [newWorld(), scratch({ "kit/.claude-plugin/plugin.json": '{"name":"kit"}' })]
      for (const one of earlier.flat()) await world.call(...(await prepare(world, sources, one)))
      world.policy(policyText(rule, sources), where)
      for (const one of later) {
        const request = await prepare(world, sources, one)
        const target = one.type === "restoreBackup" ? newWorld() : world
        writeFileSync(target.files[where], policyText(rule, sources))
        const before = await holdings(target)
        const { code } = await target.call(...request)
        const gained = (await holdings(target)).filter((held) => !before.includes(held))
        expect(gained.filter((held) => forbids(rule, held))).toEqual([])
        seen.gained += gained.length
        if (code !== "policy") continue
        seen.refused.add(one.type)
        expect(gained).toEqual([])
        expect(TAKING_AWAY).not.toContain(one.type)
      }
    }),
    { seed, numRuns: 14, endOnFailure: true },
  )
  expect(seen.refused.size).toBeGreaterThan(3)
  expect(seen.gained).toBeGreaterThan(0)
}, 180_000)
