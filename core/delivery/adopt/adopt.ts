import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Skipped } from "../../catalog/plugin/read/draft.js"
import { expandSets } from "../../catalog/set/members.js"
import { isScript } from "../../catalog/skill/read/scripts.js"
import { ScriptConsent } from "../../catalog/skill/skill.js"
import { sameFiles } from "../../files/line-endings.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { Severity } from "../../inspect/finding.js"
import { acceptFindings, withAccepted } from "../../install/accept.js"
import { INSTALL_ERRORS } from "../../install/errors.js"
import { didYouMean } from "../../kernel/did-you-mean.js"
import { NotFound, Warning } from "../../kernel/errors.js"
import { operation } from "../../kernel/operation.js"
import { describeOrigin } from "../../kernel/origin.js"
import { cwd, Flag, Names } from "../agents/destination.js"
import { changeFolders, requireSameLock } from "../apply/change-folders.js"
import { mergePending } from "../apply/merge-pending.js"
import { pendingCopies } from "../apply/pending.js"
import { findPin, projectAround } from "../lock/open-project.js"
import { consentTo } from "../lock/script-consent.js"
import { joined } from "../paths.js"
import { addressOf } from "../plan/layout.js"
import { refuseBlocked } from "../plan/move.js"
import { arrivalOf, draftOf, misnamed, pathsOf, versionsAmong } from "./adoptable.js"
import { adoptForUser, adoptInProject } from "./decide-adopt.js"
import { managedForUser, managedIn } from "./managed.js"
import { traceSources } from "./trace-sources.js"
import { skillsDirectories, unmanagedIn } from "./unmanaged.js"

const Adopted = Schema.Struct({
  name: Schema.String,
  /** Whether Skillbook had written it, so that only the edits are new. */
  known: Schema.Boolean,
  edited: Schema.Boolean,
  source: Schema.optional(Schema.String),
})

export const adopt = operation({
  summary: "Take skills that are already in agents' folders, and edits made there, into the ledger",
  access: "admin",
  input: Schema.Struct({
    names: Names,
    cwd,
    global: Flag,
    scripts: Schema.optional(ScriptConsent),
    offline: Flag,
    failOn: Schema.optional(Severity),
  }),
  output: Schema.Struct({
    adopted: Schema.Array(Adopted),
    skipped: Schema.Array(Skipped),
    warnings: Schema.Array(Warning),
  }),
  errors: [
    ...INSTALL_ERRORS,
    "changed-meanwhile",
    "findings",
    "invalid-lock",
    "merge-conflict",
    "name-taken",
    "needs-confirmation",
    "needs-script-consent",
    "needs-selection",
    "purged",
    "read-only",
  ],
  run: Effect.fn("adopt")(function* ({ names: typed = [], cwd, global, scripts, failOn, offline = false }) {
    const names = yield* expandSets(typed)
    const applied = yield* mergePending()
    const project = global ? undefined : yield* projectAround(cwd)
    // A half-written folder is not the user's edit. The warnings name each one.
    const pending = new Set(
      pendingCopies(applied.pending, project)
        .filter(({ scope }) => (scope === "user") === !project)
        .map(({ name }) => name),
    )
    const chosen = (name: string) => (names.length === 0 || names.includes(name)) && !pending.has(name)
    const managed = yield* project ? managedIn(project, chosen) : managedForUser(chosen)
    const unmanaged = yield* unmanagedIn(yield* skillsDirectories(project), managed.addresses)
    const present = [...managed.names, ...unmanaged.map(({ name }) => name)]
    const unknown = names.find((name) => !present.includes(name))
    if (unknown)
      return yield* new NotFound({
        code: "not-found",
        message: `No agent's folder has a skill "${unknown}".${didYouMean(unknown, present)}`,
      })

    const reasonAgainst = (name: string) =>
      project
        ? findPin(project, name) && `${name} is pinned for other agents. Link it for this one too.`
        : misnamed(name)
    const { skills, skipped } = yield* versionsAmong(
      project,
      unmanaged.filter(({ name }) => chosen(name)),
      reasonAgainst,
    )
    const adoptable = skills.map(([likeliest]) => likeliest)
    const differing = skills.flatMap(([taken, ...others]) =>
      others
        .flatMap(pathsOf)
        .map((path) => ({ path, reason: `It differs from ${pathsOf(taken)[0]}, which was adopted.` })),
    )
    const readOnly = project
      ? []
      : managed.edited.filter(({ bundle, isFollowed }) => bundle.kind === "plugin" || isFollowed)
    const edits = managed.edited.filter((one) => !readOnly.includes(one))
    for (const { bundle, files } of edits) if (bundle.kind === "skill") yield* draftOf({ name: bundle.name, files })

    const consent = yield* consentTo(
      [...adoptable, ...edits.map(({ bundle, added }) => ({ name: bundle.name, files: added }))],
      scripts,
      "adopt",
    )
    const allowed = (files: ReadonlyArray<LoadedFile>, asked = files) =>
      files.filter((file) => consent !== "drop" || !isScript(file) || !asked.includes(file))
    const { traced, warnings } = yield* traceSources(project, adoptable, offline)
    const found = traced.map((one) => ({ ...one, files: allowed(one.files), base: allowed(one.base) }))
    const edited = edits.map(({ bundle, files, added }) => ({ bundle, files: allowed(files, added) }))
    const inspected = yield* acceptFindings(
      [...found.map(arrivalOf), ...edited.map(({ bundle: { kind, name }, files }) => ({ kind, name, files }))],
      failOn,
    )

    return yield* changeFolders(
      Effect.fnUntraced(function* (context, now) {
        if (project) yield* requireSameLock(project)
        const adoption = { found, edited, consent }
        const decided = project
          ? yield* adoptInProject(context, project, adoption, now)
          : yield* adoptForUser(context, adoption, now)
        yield* refuseBlocked(decided.steps)
        const refused = new Set(decided.refused.map(({ name }) => name))
        const result = {
          adopted: [
            ...found
              .filter(({ name }) => !refused.has(name))
              .map(({ name, origin, base, files }) => ({
                name,
                known: false,
                edited: origin !== undefined && !sameFiles(base, files),
                source: origin && describeOrigin(origin),
              })),
            ...edited.map(({ bundle }) => ({ name: bundle.name, known: true, edited: true })),
          ],
          skipped: [
            ...skipped,
            ...differing,
            ...decided.refused.flatMap(({ name, directories }) =>
              directories.map((directory) => ({
                path: joined(addressOf(directory), name),
                reason: `The library has another skill named ${name}. Rename this folder.`,
              })),
            ),
            ...readOnly.map(({ bundle, isFollowed }) => ({
              path: bundle.name,
              reason: isFollowed
                ? "A followed skill is read-only. Copy it to make it your own."
                : "A plugin is read-only. Copy its skill to make it your own.",
            })),
          ],
          warnings: [...inspected.warnings, ...applied.warnings, ...warnings, ...decided.warnings],
        }
        return { facts: withAccepted(decided.facts, inspected.notable), result }
      }),
    )
  }),
})
