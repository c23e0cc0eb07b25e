import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Warning } from "../kernel/errors.js"
import { operation } from "../kernel/operation.js"
import { Moment } from "../ledger/past/moment.js"
import { Damage } from "./verify/chain.js"

// The operations on a whole store. The work of each loads at first use, to stay out of the web app's first load.

export const verify = operation({
  summary: "Check the hash chains, every blob, and the rows and indexes against the log",
  access: "admin",
  input: Schema.Struct({}),
  output: Schema.Struct({
    ok: Schema.Boolean,
    events: Schema.Number,
    blobs: Schema.Number,
    head: Schema.String,
    problems: Schema.Array(Damage),
    /** What another version of Skillbook wrote, and this one cannot judge. */
    notChecked: Schema.Array(Schema.String),
  }),
  errors: [],
  run: () =>
    Effect.flatMap(
      Effect.promise(() => import("./verify/verify.js")),
      ({ verifyLibrary }) => verifyLibrary(),
    ),
})

export const rebuild = operation({
  summary: "Make every row and index again from the log, and write those that differ",
  access: "admin",
  input: Schema.Struct({}),
  output: Schema.Struct({
    events: Schema.Number,
    streams: Schema.Number,
    repaired: Schema.Number,
    notRebuilt: Schema.Array(Schema.String),
  }),
  errors: [],
  run: () =>
    Effect.flatMap(
      Effect.promise(() => import("./verify/rebuild.js")),
      ({ rebuildRows }) => rebuildRows(),
    ),
})

export const purge = operation({
  summary: "Erase the content of a skill, or of one earlier version, from the store for good. The chain stays valid",
  access: "admin",
  input: Schema.Struct({
    name: Schema.String,
    at: Schema.optional(
      Moment.annotations({ description: "Only the version that was current at this position or time" }),
    ),
    dryRun: Schema.optional(Schema.Boolean),
  }),
  output: Schema.Struct({
    name: Schema.String,
    versions: Schema.Number,
    erased: Schema.Number,
    /** Files that stay because something else has the same bytes, or began as a copy. */
    kept: Schema.Array(Schema.Struct({ path: Schema.String, heldBy: Schema.Array(Schema.String) })),
    /** Empty only if nothing stays. */
    warnings: Schema.optional(Schema.Array(Warning)),
  }),
  errors: ["changed-meanwhile", "invalid-position", "not-found", "read-only"],
  run: ({ name, at, dryRun = false }) =>
    Effect.flatMap(
      Effect.promise(() => import("./purge/purge.js")),
      ({ purgeSkill }) => purgeSkill(name, at, dryRun),
    ),
})

export const backup = operation({
  summary: "Give the whole library as one file that any store can restore",
  access: "admin",
  input: Schema.Struct({}),
  output: Schema.Struct({
    format: Schema.Number,
    events: Schema.Number,
    blobs: Schema.Number,
    bytes: Schema.Uint8ArrayFromBase64,
  }),
  errors: [],
  run: () =>
    Effect.flatMap(
      Effect.promise(() => import("./backup/backup.js")),
      ({ backupBytes }) => backupBytes(),
    ),
})

export const restoreBackup = operation({
  summary: "Fill an empty library from a backup",
  access: "admin",
  input: Schema.Struct({ bytes: Schema.Uint8ArrayFromBase64 }),
  output: Schema.Struct({ events: Schema.Number, blobs: Schema.Number, head: Schema.String }),
  errors: ["invalid-backup", "not-empty"],
  run: ({ bytes }) =>
    Effect.flatMap(
      Effect.promise(() => import("./backup/restore-backup.js")),
      ({ restoreBytes }) => restoreBytes(bytes),
    ),
})
