import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Refused, retryWith } from "../../../kernel/errors.js"
import { operation } from "../../../kernel/operation.js"
import { count } from "../../../kernel/text.js"
import { readCatalog } from "../../../ledger/library.js"
import { findSkill, skillNamed } from "../find.js"
import { servedFiles } from "../served.js"

export const ExportFormat = Schema.Literal("md", "dir", "zip")

export const exportSkill = operation({
  summary: "Give a skill's bytes as one Markdown file, the files of its folder, or a ZIP",
  access: "read",
  input: Schema.Struct({
    name: Schema.String,
    format: Schema.optional(
      ExportFormat.annotations({ description: "md for a skill of one file, else zip, unless given" }),
    ),
  }),
  output: Schema.Struct({
    name: Schema.String,
    format: ExportFormat,
    files: Schema.Array(
      Schema.Struct({ path: Schema.String, executable: Schema.Boolean, bytes: Schema.Uint8ArrayFromBase64 }),
    ),
  }),
  errors: ["invalid-input", "not-found", "purged"],
  run: Effect.fn("export")(function* (input) {
    const skill = yield* findSkill(yield* readCatalog(skillNamed(input.name)), input.name)
    const { name } = skill
    const files = yield* servedFiles(skill)
    const format = input.format ?? (files.length === 1 && skill.kind !== "runnable" ? "md" : "zip")
    const stem = name.replace(/[/:]/g, "_")
    if (format === "dir") return { name, format, files }
    if (format === "zip") {
      // Compression stays out of a page's first load.
      const { writeZip } = yield* Effect.promise(() => import("../../../files/archive/write.js"))
      const bytes = writeZip(files.map((file) => ({ ...file, path: `${stem}/${file.path}` })))
      return { name, format, files: [{ path: `${stem}.zip`, executable: false, bytes }] }
    }
    if (files.length === 1) return { name, format, files: files.map((file) => ({ ...file, path: `${stem}.SKILL.md` })) }
    const message = `${name} has ${count(files.length, "file")}, which one Markdown file cannot hold.`
    return yield* new Refused({
      code: "invalid-input",
      message,
      facts: { name, files: files.length },
      remedies: [retryWith("write a folder", { format: "dir" }), retryWith("write a ZIP", { format: "zip" })],
    })
  }),
})
