import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { loadFiles, readCard, readFileList } from "../catalog/content.js"
import { readReason, revocationOf, rowsRevoking } from "../catalog/revocation/find.js"
import { Card } from "../catalog/skill/card.js"
import { findSkill, skillNamed } from "../catalog/skill/find.js"
import { bodyOf } from "../catalog/skill/read/body.js"
import { summarize } from "../catalog/skill/summarize.js"
import { SkillSummary } from "../catalog/skill/summary.js"
import { isEnabled } from "../catalog/skill/tables.js"
import { FileEntry } from "../files/file-list.js"
import { didYouMean } from "../kernel/did-you-mean.js"
import { NotFound } from "../kernel/errors.js"
import { operation } from "../kernel/operation.js"
import { textOf, textOrPurged } from "../kernel/text.js"
import { readCatalog } from "../ledger/library.js"
import { catalogAt } from "../ledger/past/catalog-at.js"
import { Moment } from "../ledger/past/moment.js"
import { grantOf, isSigned, trusts } from "../runnable/tables.js"

export const show = operation({
  summary: "Show one skill with its text, as stored, and its files, now or as it was at a position or time",
  access: "read",
  input: Schema.Struct({ name: Schema.String, at: Schema.optional(Moment) }),
  output: Schema.Struct({
    ...SkillSummary.fields,
    ...Card.fields,
    raw: Schema.String,
    body: Schema.String,
    files: Schema.Array(FileEntry),
    /** The reason, if it is revoked. */
    revoked: Schema.optional(Schema.String),
    /** These two are given for a runnable skill. */
    signed: Schema.optional(Schema.Boolean),
    trusted: Schema.optional(Schema.Boolean),
  }),
  errors: ["invalid-position", "not-found", "purged"],
  run: Effect.fn("show")(function* ({ name, at }) {
    const catalog = yield* at === undefined
      ? readCatalog(skillNamed(name, (skill) => [trusts.row(skill.id), ...rowsRevoking(skill)]))
      : catalogAt(at)
    const skill = yield* findSkill(catalog, name)
    const card = yield* readCard(skill)
    const files = yield* readFileList(skill.digest, skill.name)
    const [entry] = yield* loadFiles(
      files.filter(({ path }) => path === card.entry),
      skill.name,
    )
    const revocation = revocationOf(catalog, skill)
    return {
      ...(revocation && { revoked: yield* readReason(revocation) }),
      ...summarize({ skill, card, enabled: isEnabled(catalog, skill) }),
      ...card,
      raw: textOrPurged(entry?.bytes),
      body: entry ? bodyOf(textOf(entry.bytes)) : "",
      files,
      ...(skill.kind === "runnable" && { signed: isSigned(skill), trusted: !!grantOf(catalog, skill) }),
    }
  }),
})

export const showFile = operation({
  summary: "Give one file of a skill as stored, whether or not the skill is enabled",
  access: "read",
  input: Schema.Struct({ name: Schema.String, path: Schema.String }),
  output: Schema.Struct({ path: Schema.String, executable: Schema.Boolean, bytes: Schema.Uint8ArrayFromBase64 }),
  errors: ["not-found", "purged"],
  run: Effect.fn("showFile")(function* ({ name, path }) {
    const skill = yield* findSkill(yield* readCatalog(skillNamed(name)), name)
    const files = yield* readFileList(skill.digest, skill.name)
    const [file] = yield* loadFiles(
      files.filter((entry) => entry.path === path),
      skill.name,
    )
    const hint = () =>
      didYouMean(
        path,
        files.map((entry) => entry.path),
      )
    return (
      file ?? (yield* new NotFound({ code: "not-found", message: `${skill.name} has no file "${path}".${hint()}` }))
    )
  }),
})
