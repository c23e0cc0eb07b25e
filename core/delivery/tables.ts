import * as Schema from "effect/Schema"
import { Digest, FileListDigest } from "../kernel/digest.js"
import { table } from "../ledger/rows/table.js"

export const Kind = Schema.Literal("skill", "plugin")
export type Kind = typeof Kind.Type

export const Layout = Schema.Literal("native")

/** A pin as it was last written to a project. */
export const Installed = Schema.Struct({
  pin: Digest,
  /** The files that were written. */
  digest: FileListDigest,
  /** Whether it is a copy of what the library held, so that replacing it drops no edit of the project's. */
  copied: Schema.Boolean,
})
export type Installed = typeof Installed.Type

/** A folder of the user's that follows the library. One named by its path has no agent. */
export const Target = Schema.Struct({
  folder: Schema.String,
  agent: Schema.optional(Schema.String),
  /** As in a pin. A build of format 1 would write the whole flat layout over either. */
  layout: Schema.optional(Layout.annotations({ inFormat1: [] })),
  only: Schema.optional(Schema.Array(Schema.String).annotations({ inFormat1: [] })),
  /** Where `folder` is one of extensions: the agent's folder of skills, which it is linked in place of. */
  insteadOf: Schema.optional(Schema.String),
})
export type Target = typeof Target.Type

export const sameTarget = (a: Target, b: Target): boolean =>
  a.agent === b.agent && (a.insteadOf ?? a.folder) === (b.insteadOf ?? b.folder)

const PinKey = Schema.Struct({ machine: Schema.String, project: Schema.String, kind: Kind, name: Schema.String })
const LinkKey = Schema.Struct({ machine: Schema.String, subject: Schema.String })

export const installedPins = table("pin", Schema.Struct({ ...PinKey.fields, ...Installed.fields }))
export const pinId = ({ machine, project, kind, name }: typeof PinKey.Type): string =>
  [machine, kind, name, project].join(" ")

/** A link outlives its skill, so that undoing a removal brings the folders back too. */
export const links = table("link", Schema.Struct({ ...LinkKey.fields, targets: Schema.Array(Target) }))
export const linkId = ({ machine, subject }: typeof LinkKey.Type): string => `${machine} ${subject}`
