import fc from "fast-check"
import { writeZip } from "../../core/files/archive/write.js"

const bytes = (text) => new TextEncoder().encode(text)
const file = (path, content) => ({
  path,
  executable: false,
  bytes: typeof content === "string" ? bytes(content) : content,
})

// Few names, so that they collide often.
const name = fc.constantFrom("pdf", "notes", "pdf-2", "kit-pdf", "说明")
const plugin = fc.constantFrom("kit", "box")
const thread = fc.constantFrom("t1", "t2")
const position = fc.nat(40)
const onConflict = fc.constantFrom("error", "overwrite", "rename", "rename", "skip")
const pattern = fc.constantFrom("example.com", "*.example.org")

const skill = fc.record({
  name,
  body: fc.oneof(fc.constantFrom("one", "two"), fc.string({ unit: "grapheme", maxLength: 20 })),
  command: fc.constantFrom(undefined, undefined, "/go", "/notes"),
  windows: fc.boolean(),
  extra: fc.option(
    fc.uint8Array({ maxLength: 12 }).map((data) => Uint8Array.of(0, ...data)),
    { nil: undefined },
  ),
})

const textOf = ({ name, body, command, windows }) => {
  const text = `---\nname: ${name}\ndescription: About ${name}.\n${command ? `panelot:\n  command: ${command}\n` : ""}---\n${body}\n`
  return windows ? `\ufeff${text.replaceAll("\n", "\r\n")}` : text
}

export const filesOf = (spec) => [file("SKILL.md", textOf(spec)), ...(spec.extra ? [file("data.bin", spec.extra)] : [])]

const under = (folder, files) => files.map((entry) => ({ ...entry, path: `${folder}/${entry.path}` }))

const pluginZip = ({ id, skills, command }) =>
  writeZip([
    file(".claude-plugin/plugin.json", JSON.stringify({ name: id })),
    file("presets/fast.json", JSON.stringify({ id: "fast", name: "Fast", base: { connectionId: "c", modelId: "m" } })),
    file("sites/all.json", JSON.stringify({ "example.com": `From ${id}.` })),
    file(`commands/${command}.md`, "Run it."),
    ...skills.flatMap((spec) => under(`skills/${spec.name}`, filesOf(spec))),
  ])

const step = (method, fields, input = (picked) => picked) =>
  fc.record(fields).map((picked) => ({ method, picked: { ...picked }, input: input({ ...picked }) }))

/** Every command that changes the library. */
const changes = [
  [
    6,
    step("add", { skill, onConflict, from: fc.constantFrom("a.zip", "b.zip") }, ({ skill, onConflict, from }) => ({
      upload: { name: from, bytes: writeZip(under("skill", filesOf(skill))) },
      onConflict,
    })),
  ],
  [
    5,
    step(
      "add",
      {
        id: plugin,
        skills: fc.uniqueArray(skill, { selector: (spec) => spec.name, minLength: 1, maxLength: 3 }),
        command: name,
        onConflict,
        upgrade: fc.boolean(),
      },
      (picked) => ({
        upload: { name: `${picked.id}.zip`, bytes: pluginZip(picked) },
        onConflict: picked.onConflict,
        upgrade: picked.upgrade,
      }),
    ),
  ],
  [2, step("create", { skill }, ({ skill }) => ({ text: textOf(skill) }))],
  [3, step("edit", { name, skill }, ({ name, skill }) => ({ name, text: textOf(skill) }))],
  [1, step("edit", { name, path: fc.constant("references/a.md"), text: fc.constantFrom("a", null) })],
  [1, step("copy", { name, to: name })],
  [2, step("enable", { name })],
  [3, step("disable", { name })],
  [2, step("remove", { name })],
  [2, step("restore", { name, to: position })],
  [1, step("undo", {})],
  [3, step("undo", { position })],
  [1, step("pluginEnable", { id: plugin })],
  [2, step("pluginDisable", { id: plugin })],
  [1, step("pluginRemove", { id: plugin })],
  [1, step("presetCopy", { id: fc.constantFrom("kit:fast", "box:fast") })],
  [
    1,
    step("presetEdit", { id: fc.constant("fast"), label: name }, ({ id, label }) => ({
      id,
      text: JSON.stringify({ id, name: label, base: { connectionId: "c", modelId: "m" } }),
    })),
  ],
  [1, step("presetRemove", { id: fc.constant("fast") })],
  [1, step("siteAdd", { pattern, prompt: name })],
  [1, step("siteCopy", { id: fc.constantFrom("kit:example.com", "box:example.com") })],
  [1, step("siteRemove", { id: pattern })],
  [
    1,
    step("promptServerAdd", {
      name: fc.constant("docs"),
      connection: fc.constant({ transport: "stdio", command: "never-run", args: [], env: {} }),
    }),
  ],
  [1, step("promptServerRemove", { name: fc.constant("docs") })],
]

const uses = [
  [10, step("load", { name, thread, reload: fc.constantFrom(false, false, false, true) })],
  [1, step("index", { thread })],
  [1, step("threadReset", { thread })],
]

/** A command, and whether the store fails under it: before the commit, or after it with the answer lost. */
const command = fc
  .tuple(
    fc.oneof(...[...changes, ...uses].map(([weight, arbitrary]) => ({ weight, arbitrary }))),
    fc.oneof(
      { weight: 12, arbitrary: fc.constant(undefined) },
      { weight: 1, arbitrary: fc.constantFrom("before", "after") },
    ),
  )
  .map(([picked, fault]) => ({ ...picked, fault }))

const bySkillName = new Set(["edit", "copy", "enable", "disable", "remove", "restore", "load"])

/** Half the commands stay with the skill before, since faults hide in sequences such as disable, remove, undo. */
export const commands = fc
  .array(fc.tuple(command, fc.boolean()), { minLength: 1, maxLength: 50, size: "max" })
  .map((steps) => {
    let last: string | undefined
    return steps.map(([step, stays]) => {
      const named = bySkillName.has(step.method)
      const input = named && stays && last ? { ...step.input, name: last } : step.input
      last = named ? input.name : (step.picked.skill?.name ?? last)
      return { ...step, input }
    })
  })
