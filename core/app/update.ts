import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { ScriptConsent } from "../catalog/skill/skill.js"
import { cwd, Flag, Names } from "../delivery/agents/destination.js"
import { Approval } from "../delivery/update/approval.js"
import { describeCandidate, findCandidates } from "../delivery/update/candidates.js"
import type { Packages } from "../delivery/update/packages.js"
import { Checked, Conflicted, Explained, Identified, Newer, Update } from "../delivery/update/report.js"
import { approvalOf, Reviewed } from "../delivery/update/reviewed.js"
import { takeUpdates } from "../delivery/update/update.js"
import { Severity } from "../inspect/finding.js"
import { INSTALL_ERRORS } from "../install/errors.js"
import { Sha256 } from "../kernel/digest.js"
import { NotFound, remedy, Warning } from "../kernel/errors.js"
import { operation } from "../kernel/operation.js"
import { namespaceOf } from "../runnable/package/manifest.js"
import { readPackage } from "../runnable/package/read-package.js"
import { Registry } from "../runnable/package/registry.js"
import { resolvePackage } from "../runnable/package/resolve.js"
import { publicUrl } from "../source/address.js"
import type { Services } from "./services.js"

const packages: Packages<Services> = {
  release: Effect.fnUntraced(function* ({ location, path: id = "", ref: range }, dryRun) {
    const registry = yield* Registry
    // An origin holds no credentials, but the setting that it came from may.
    const url = registry?.url && publicUrl(registry.url).replace(/\/$/, "") === location ? registry.url : location
    // A package whose namespace is gone would be looked for on GitHub, where the name may be someone else's.
    if (!registry || !(yield* registry.resolve(url, namespaceOf(id)))) {
      const message = `The registry ${location} no longer knows the namespace of ${id}.`
      return yield* new NotFound({ code: "not-found", message, facts: { id, registry: location } })
    }
    return yield* resolvePackage(registry, { id, range }, { typed: id }, { registry: url, dryRun })
  }),
  read: (tree) => Effect.map(readPackage(tree), ({ draft }) => draft),
  updated: Effect.fnUntraced(function* (names) {
    const registry = yield* Registry
    const untrusted = names.map((id) => ({
      code: "untrusted",
      message: `${id} has new code, and cannot be called until you trust this version.`,
      remedies: [remedy("review and trust it", "trust", { id })],
    }))
    return [...untrusted, ...(registry ? yield* registry.notify : [])]
  }),
}

/** By default, both the project's pins and the library. */
const scope = { names: Names, cwd, global: Flag, project: Flag }

export const outdated = operation({
  summary: "See which skills and plugins have a newer version at their source. It changes nothing",
  access: "admin",
  input: Schema.Struct(scope),
  output: Schema.Struct({ outdated: Schema.Array(Newer), ...Checked.fields }),
  errors: ["changed-meanwhile", "invalid-input", "invalid-lock", "name-taken", "not-found", "unsafe-path"],
  run: Effect.fn("outdated")(function* (request) {
    const { newer, checked, fingerprint } = yield* findCandidates({ ...request, dryRun: true }, packages)
    return { outdated: newer.map((candidate) => describeCandidate(candidate, fingerprint)), ...checked }
  }),
})

export const update = operation({
  summary: "Take newer versions from their sources, merged with your edits, as one change",
  access: "admin",
  input: Schema.Struct({
    ...scope,
    scripts: Schema.optional(ScriptConsent),
    resolve: Schema.optional(Schema.Literal("mine", "theirs", "edit")),
    whole: Flag,
    failOn: Schema.optional(Severity),
    keepGoing: Flag,
    dryRun: Flag,
    yes: Flag,
    reviewed: Schema.optional(
      Schema.Array(Reviewed).annotations({ description: "Takes only these, and only as a dry run showed them" }),
    ),
  }),
  output: Schema.Struct({
    updated: Schema.Array(Update),
    conflicts: Schema.Array(Conflicted),
    /** Newer, and held back by something other than a conflict. */
    skipped: Schema.Array(Explained),
    /** Newer, and passed over by the user. */
    declined: Schema.Array(Identified),
    ...Checked.fields,
    warnings: Schema.Array(Warning),
  }),
  errors: [
    ...INSTALL_ERRORS,
    "changed-meanwhile",
    "findings",
    "invalid-input",
    "invalid-lock",
    "merge-conflict",
    "name-taken",
    "needs-confirmation",
    "needs-script-consent",
    "needs-selection",
    "purged",
    "read-only",
  ],
  run: Effect.fn("update")(function* ({ reviewed, ...request }) {
    if (!reviewed) return yield* takeUpdates(request, packages)
    const approval = approvalOf(yield* Sha256, reviewed)
    return yield* Effect.provideService(takeUpdates({ ...request, yes: false }, packages), Approval, approval)
  }),
})
