import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { expandSets } from "../catalog/set/members.js"
import { ScriptConsent } from "../catalog/skill/skill.js"
import { INSTALL_ERRORS } from "../install/errors.js"
import { Misused, retryWith, Warning } from "../kernel/errors.js"
import { operation } from "../kernel/operation.js"
import { readCatalog } from "../ledger/library.js"
import { together } from "../ledger/rows/selection.js"
import { destinationOrUsual, Flag, Names, Placement, Where } from "./agents/destination.js"
import { changeFolders, requireSameLock } from "./apply/change-folders.js"
import { finishWrites } from "./apply/finish-writes.js"
import { findPin } from "./lock/open-project.js"
import { reproduce } from "./lock/reproduce.js"
import { decideLink } from "./plan/decide-link.js"
import { installedRows } from "./plan/pins.js"
import { findSubject, lookUpSubject, subjectsNamed, subjectsOf, switchedOn } from "./plan/subject.js"

export const link = operation({
  summary: "Write skills and plugins into agents' folders",
  access: "admin",
  input: Schema.Struct({
    names: Names,
    all: Flag,
    ...Where.fields,
    force: Flag,
    scripts: Schema.optional(ScriptConsent),
  }),
  output: Schema.Struct({ linked: Schema.Array(Placement), warnings: Schema.Array(Warning) }),
  errors: [
    ...INSTALL_ERRORS,
    "changed-meanwhile",
    "invalid-input",
    "invalid-lock",
    "name-taken",
    "needs-confirmation",
    "needs-script-consent",
    "needs-selection",
    "purged",
  ],
  run: Effect.fn("link")(function* ({ names: typed = [], all, force = false, scripts, ...where }) {
    const names = yield* expandSets(typed)
    if (names.length === 0 && !all)
      return yield* new Misused({
        code: "usage",
        message: "Name what to link.",
        remedies: [retryWith("link everything", { all: true })],
      })
    const { warnings } = yield* finishWrites()
    const destination = yield* destinationOrUsual(where)
    const { project, targets } = destination
    const known = yield* readCatalog(subjectsNamed(undefined, names, { suggest: false }))
    const onlyPinned = (name: string) =>
      project && targets.length === 0 && !lookUpSubject(known, name) ? findPin(project, name) : undefined
    const pinned = project
      ? yield* reproduce(project, [...new Set(names.flatMap((name) => onlyPinned(name) ?? []))], scripts)
      : []

    const asked = names.filter((name) => !onlyPinned(name))
    return yield* changeFolders(
      Effect.fnUntraced(function* (context) {
        if (project) yield* requireSameLock(project)
        const { catalog } = context
        const named = yield* Effect.forEach(asked, (name) => findSubject(catalog, name))
        const rest = all
          ? [...catalog.derive(subjectsOf).values()].filter((subject) => switchedOn(catalog, subject))
          : []
        const subjects = [...new Map([...named, ...rest].map((subject) => [subject.id, subject])).values()]
        const { facts, result } = yield* decideLink(context, {
          ...destination,
          subjects,
          pinned,
          force,
          replace: force,
        })
        const widened = named.flatMap(({ kind, name }, n) =>
          kind === "plugin" && name !== asked[n]
            ? [{ code: "whole-plugin", message: `${asked[n]} belongs to plugin ${name}, which links as a whole.` }]
            : [],
        )
        return { facts, result: { ...result, warnings: [...warnings, ...widened, ...result.warnings] } }
      }),
      (machine) =>
        all ? undefined : together([subjectsNamed(machine, asked), ...(project ? [installedRows(machine)] : [])]),
    )
  }),
})
