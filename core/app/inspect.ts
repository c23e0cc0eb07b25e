import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { readFiles } from "../catalog/content.js"
import { plugins } from "../catalog/plugin/tables.js"
import { findSkill, lookUp, skillNamed } from "../catalog/skill/find.js"
import { isEntry } from "../catalog/skill/read/entry.js"
import { Finding } from "../inspect/finding.js"
import { loadFindings } from "../inspect/load-findings.js"
import { didYouMean } from "../kernel/did-you-mean.js"
import { Misused, NotFound, Warning } from "../kernel/errors.js"
import { operation, requireAccess } from "../kernel/operation.js"
import { sourceRef } from "../kernel/origin.js"
import { readCatalog } from "../ledger/library.js"
import { selecting, together } from "../ledger/rows/selection.js"
import { SOURCE_ERRORS } from "../source/errors.js"
import { type SourceRequest, Sources } from "../source/sources.js"

const inSource = Effect.fnUntraced(function* (request: SourceRequest, show: string | undefined) {
  // A source makes the host read or fetch on the caller's behalf, just as an add does.
  if ("typed" in request) yield* requireAccess("write")
  const source = yield* (yield* Sources).open(request)
  // It brings the installer, which a page that only serves skills never needs.
  const { inspectSource } = yield* Effect.promise(() => import("../install/inspect-source.js"))
  const found = yield* inspectSource(source, show)
  // A download that failed leaves an empty pipe, which must not pass a check.
  const isEmpty = "bytes" in request && request.bytes.length === 0
  if (found.inspected.length > 0 && !isEmpty) return found
  const facts = { source: sourceRef(source.origin) }
  return yield* new NotFound({
    code: "not-found",
    message: `${facts.source} holds no skill or plugin to inspect.`,
    facts,
  })
}, Effect.scoped)

/** A skill and a plugin may have one name, and then both are meant. */
const inLibrary = Effect.fnUntraced(function* (name: string) {
  const catalog = yield* readCatalog(together([skillNamed(name), selecting(plugins.row(name))]))
  const plugin = catalog.get(plugins, name)
  const skill = plugin ? lookUp(catalog, name) : yield* findSkill(catalog, name)
  const { findingsOf } = yield* loadFindings
  const stored = [
    ...(skill ? [{ name: skill.name, kind: "skill", digest: skill.digest } as const] : []),
    ...(plugin ? [{ name, kind: "plugin", digest: plugin.digest } as const] : []),
  ]
  const inspected = yield* Effect.forEach(stored, ({ name, kind, digest }) =>
    Effect.map(readFiles(digest, name), (files) => ({ name, kind, path: "", findings: findingsOf(files), files })),
  )
  return { inspected, warnings: [] }
})

export const inspect = operation({
  summary: "Say what the skills and plugins of a source, or one in the library, can do. It stores and runs nothing",
  access: "read",
  input: Schema.Struct({
    name: Schema.optional(Schema.String),
    source: Schema.optional(Schema.String),
    ref: Schema.optional(Schema.String),
    upload: Schema.optional(Schema.Struct({ name: Schema.String, bytes: Schema.Uint8ArrayFromBase64 })),
    show: Schema.optional(Schema.String).annotations({ description: "Give only this one, with its text." }),
  }),
  output: Schema.Struct({
    skills: Schema.Array(
      Schema.Struct({
        name: Schema.String,
        kind: Schema.Literal("skill", "plugin"),
        /** Its folder in the source. The paths of its findings start there. */
        path: Schema.String,
        findings: Schema.Array(Finding),
        /** With `show`: its text files, without their secrets. */
        texts: Schema.optional(Schema.Array(Schema.Struct({ path: Schema.String, text: Schema.String }))),
      }),
    ),
    warnings: Schema.Array(Warning),
  }),
  errors: [...SOURCE_ERRORS, "not-found", "purged"],
  run: Effect.fn("inspect")(function* ({ name, source, ref, upload, show }) {
    const [asked, another] = [name, source === undefined ? undefined : { typed: source, ref }, upload].filter(
      (given) => given !== undefined,
    )
    if (asked === undefined || another || (ref !== undefined && source === undefined))
      return yield* new Misused({
        code: "usage",
        message: "Give a name, an upload, or a source, which may have a ref.",
      })
    const { inspected, warnings } = typeof asked === "string" ? yield* inLibrary(asked) : yield* inSource(asked, show)
    if (show === undefined) return { skills: inspected.map(({ files: _, ...skill }) => skill), warnings }

    const { isBinary, reviewTextOf } = yield* loadFindings
    const skills = inspected
      .filter((one) => one.name === show || show === name)
      .map(({ files, ...skill }) => ({
        ...skill,
        texts: files
          .filter((file) => !isBinary(file))
          .sort((a, b) => Number(isEntry(b.path)) - Number(isEntry(a.path)))
          .map((file) => ({ path: file.path, text: reviewTextOf(file) })),
      }))
    if (skills.length > 0) return { skills, warnings }
    const hint = didYouMean(
      show,
      inspected.map((one) => one.name),
    )
    return yield* new NotFound({ code: "not-found", message: `No skill or plugin here is named "${show}".${hint}` })
  }),
})
