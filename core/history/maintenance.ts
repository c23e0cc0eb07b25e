import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { operation } from "../kernel/operation.js"
import { Moment } from "../ledger/past/moment.js"
import { Damage } from "./verify/chain.js"

// The operations on a whole store. They are rare and large, so the work of each loads at first use.

export const verify = operation({
  summary: "Check the hash chains, every blob, and the rows against the log",
  access: "admin",
  input: Schema.Struct({}),
  output: Schema.Struct({
    ok: Schema.Boolean,
    events: Schema.Number,
    blobs: Schema.Number,
    head: Schema.String,
    problems: Schema.Array(Damage),
  }),
  run: () =>
    Effect.flatMap(
      Effect.promise(() => import("./verify/verify.js")),
      ({ verifyLibrary }) => verifyLibrary(),
    ),
})

export const rebuild = operation({
  summary: "Make every row again from the log, and write those that differ",
  access: "admin",
  input: Schema.Struct({}),
  output: Schema.Struct({ events: Schema.Number, streams: Schema.Number, repaired: Schema.Number }),
  run: () =>
    Effect.flatMap(
      Effect.promise(() => import("./verify/rebuild.js")),
      ({ rebuildRows }) => rebuildRows(),
    ),
})

export const PurgeRequest = Schema.Struct({
  name: Schema.String,
  at: Schema.optional(
    Moment.annotations({ description: "Only the version that was current at this position or time" }),
  ),
  dryRun: Schema.optional(Schema.Boolean),
})

export const purge = operation({
  summary: "Erase the content of a skill, or of one earlier version, from the store for good. The chain stays valid",
  access: "admin",
  input: PurgeRequest,
  output: Schema.Struct({
    name: Schema.String,
    versions: Schema.Number,
    erased: Schema.Number,
    /** Files that stay because something else has the same bytes, or began as a copy. */
    kept: Schema.Array(Schema.Struct({ path: Schema.String, heldBy: Schema.Array(Schema.String) })),
  }),
  run: (request) =>
    Effect.flatMap(
      Effect.promise(() => import("./purge/purge.js")),
      ({ purgeSkill }) => purgeSkill(request),
    ),
})

/** The last frame of a backup. It lets a restore tell that no whole frame was lost. */
export const Totals = Schema.Struct({ format: Schema.Number, events: Schema.Number, blobs: Schema.Number })

export const backup = operation({
  summary: "Give the whole library as one file that any store can restore",
  access: "admin",
  input: Schema.Struct({}),
  output: Schema.Struct({ ...Totals.fields, bytes: Schema.Uint8ArrayFromBase64 }),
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
  run: ({ bytes }) =>
    Effect.flatMap(
      Effect.promise(() => import("./backup/restore-backup.js")),
      ({ restoreBytes }) => restoreBytes(bytes),
    ),
})
