import * as Schema from "effect/Schema"

const Fields = Schema.Record({ key: Schema.String, value: Schema.Unknown })

/** What the user can do about an error or a warning. Each host words it: as a flag, a button or a sentence. */
export const Remedy = Schema.Struct({
  /** What it achieves, in English, as it would follow "To": "keep the scripts". */
  purpose: Schema.String,
  /** Without one, it is the same request again, with `input` laid over its own. */
  operation: Schema.optional(Schema.String),
  /** A field that is null is for the user to fill in. */
  input: Fields,
})
export type Remedy = typeof Remedy.Type

/** Another operation to run. */
export const remedy = (purpose: string, operation: string, input: Remedy["input"] = {}): Remedy => ({
  purpose,
  operation,
  input,
})

/** The same request again, with more input. */
export const retryWith = (purpose: string, input: Remedy["input"]): Remedy => ({ purpose, input })

const explained = {
  /** The cause in English. It names no flag or command: those are remedies. */
  message: Schema.String,
  /** The things that it is about. */
  details: Schema.optional(Schema.Array(Schema.Struct({ subject: Schema.String, note: Schema.String }))),
  /** The values in the message, for a host that words it in another language. */
  facts: Schema.optional(Fields),
  remedies: Schema.optional(Schema.Array(Remedy)),
}

/** An error on a wire, and under --json. */
export const ErrorData = Schema.Struct({ code: Schema.String, ...explained })
export type ErrorData = typeof ErrorData.Type

export const errorData = ({ code, message, details, facts, remedies }: ErrorData): ErrorData => ({
  code,
  message,
  details,
  facts,
  remedies,
})

type Props<Code> = Omit<ErrorData, "code"> & { readonly code: Code }

// Each class is generic in its code, so that an Effect's type says exactly which codes it can fail with.
// Its constructor is where the code is inferred.

/** The request itself is malformed. */
export class Misused extends Schema.TaggedError<Misused>()("Misused", {
  code: Schema.Literal("usage"),
  ...explained,
}) {}

export const RefusedCode = Schema.Literal(
  "invalid-skill",
  "invalid-plugin",
  "invalid-archive",
  "invalid-source",
  "invalid-pattern",
  "invalid-variable",
  "invalid-position",
  "invalid-backup",
  "invalid-lock",
  "invalid-manifest",
  "invalid-input",
  "unsafe-path",
  "too-large",
  "digest-mismatch",
  "bad-signature",
  "key-changed",
  "nothing-to-add",
  "needs-selection",
  "needs-script-consent",
  "needs-confirmation",
  "name-taken",
  "read-only",
  "changed-meanwhile",
  "merge-conflict",
  "cannot-undo",
  "not-empty",
  "findings",
  "policy",
  "proposed",
  "stale",
)
export type RefusedCode = typeof RefusedCode.Type

/** The input is invalid, unsafe or over a limit, or it needs a decision that was not given. Nothing was changed. */
export class Refused<Code extends RefusedCode = RefusedCode> extends Schema.TaggedError<Refused>()("Refused", {
  code: RefusedCode,
  ...explained,
}) {
  declare readonly code: Code
  constructor(props: Props<Code>, options?: Schema.MakeOptions) {
    super(props, options)
  }
}

export const NotFoundCode = Schema.Literal("not-found", "disabled", "purged")
export type NotFoundCode = typeof NotFoundCode.Type

/** What was asked for is not there, or not on offer. */
export class NotFound<Code extends NotFoundCode = NotFoundCode> extends Schema.TaggedError<NotFound>()("NotFound", {
  code: NotFoundCode,
  ...explained,
}) {
  declare readonly code: Code
  constructor(props: Props<Code>, options?: Schema.MakeOptions) {
    super(props, options)
  }
}

export const DeniedCode = Schema.Literal("unauthenticated", "forbidden", "untrusted", "own-proposal")
export type DeniedCode = typeof DeniedCode.Type

/** The caller is unknown, or may not do this. */
export class Denied<Code extends DeniedCode = DeniedCode> extends Schema.TaggedError<Denied>()("Denied", {
  code: DeniedCode,
  ...explained,
}) {
  declare readonly code: Code
  constructor(props: Props<Code>, options?: Schema.MakeOptions) {
    super(props, options)
  }
}

/** A sound request could not be carried out. Any operation can fail so. */
export class Failed extends Schema.TaggedError<Failed>()("Failed", {
  code: Schema.Literal(
    "store",
    "store-full",
    "damaged",
    "newer-data",
    "busy",
    "file",
    "network",
    "rate-limited",
    "timeout",
    "unsupported",
    "unmet-requirement",
    "skill-failed",
    "check-failed",
    "internal",
  ),
  ...explained,
}) {}

export const SkillbookError = Schema.Union(Misused, Refused, NotFound, Denied, Failed)
export type SkillbookError = Misused | Refused | NotFound | Denied | Failed

/** Something the user should know about work that went ahead. */
export const Warning = Schema.Struct({ code: Schema.String, message: Schema.String, remedies: explained.remedies })
export type Warning = typeof Warning.Type

/** The message of whatever a library threw. */
export const reasonOf = (cause: unknown): string => (cause instanceof Error ? cause.message : String(cause))
