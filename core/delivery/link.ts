import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { expandSets } from "../catalog/set/members.js"
import { ScriptConsent } from "../catalog/skill/skill.js"
import { INSTALL_ERRORS } from "../install/errors.js"
import { Misused, remedy, retryWith, Warning } from "../kernel/errors.js"
import { operation } from "../kernel/operation.js"
import { currentCatalog, readCatalog } from "../ledger/library.js"
import type { Catalog } from "../ledger/rows/rows.js"
import { together } from "../ledger/rows/selection.js"
import { destinationOrUsual, Flag, Names, Placement, Where } from "./agents/destination.js"
import { changeFolders, requireSameLock } from "./apply/change-folders.js"
import { finishWrites } from "./apply/finish-writes.js"
import { settleWiring } from "./forms/agreement.js"
import { findPin } from "./lock/open-project.js"
import { reproduce } from "./lock/reproduce.js"
import { decideLink, inLayout } from "./plan/decide-link.js"
import { partsNamed } from "./plan/parts.js"
import { installedRows } from "./plan/pins.js"
import { bundleOf, findSubject, lookUpSubject, subjectsNamed, subjectsOf, switchedOn } from "./plan/subject.js"

/** Asks about the wiring of the whole plugins among what is linked, and says which go without it. */
const askAboutWiring = Effect.fnUntraced(function* (
  catalog: Catalog,
  names: ReadonlyArray<string>,
  all: boolean | undefined,
  given: boolean | undefined,
) {
  const subjects = all
    ? [...catalog.derive(subjectsOf).values()].filter((subject) => switchedOn(catalog, subject))
    : Arr.dedupeWith(
        names.flatMap((name) => lookUpSubject(catalog, name) ?? []),
        (a, b) => a.id === b.id,
      )
  const [partial, whole] = Arr.partition(
    subjects.filter((subject) => subject.kind === "plugin"),
    ({ record }) => record.whole === true,
  )
  const { declined } = yield* settleWiring(yield* Effect.forEach(whole, (one) => bundleOf(one, "native")), given)
  return [
    ...declined.map(({ name }) => ({
      code: "wiring-left-out",
      message: `${name} is linked without its hooks, MCP servers and subagents, as they are not agreed to on this computer.`,
      remedies: [retryWith("take them", { whole: true })],
    })),
    ...(given ? partial.filter(({ record }) => record.format !== "declared") : []).map(({ name }) => ({
      code: "wiring-left-out",
      message: `The library holds ${name} without any hooks, MCP servers or subagents.`,
      remedies: [remedy("fetch them", "pluginUpgrade", { id: name, whole: true })],
    })),
  ]
})

export const link = operation({
  summary: "Write skills and plugins into agents' folders",
  access: "admin",
  input: Schema.Struct({
    names: Names,
    all: Flag,
    ...Where.fields,
    force: Flag,
    flat: Flag,
    whole: Flag,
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
  run: Effect.fn("link")(function* ({ names: typed = [], all, force = false, flat, whole, scripts, ...where }) {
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
    const pins = [...new Set(names.flatMap((name) => onlyPinned(name) ?? []))]
    const relaid = pins.map((pin) => inLayout(pin, flat))
    const pinned = project ? yield* reproduce(project, relaid, { scripts, whole }) : { versions: [], warnings: [] }
    const leftOut = flat ? [] : yield* askAboutWiring(all ? yield* currentCatalog : known, names, all, whole)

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
          pinned: pinned.versions,
          flat,
          parts: partsNamed(names, catalog, project),
          force,
          replace: force,
        })
        const widened = named.flatMap(({ kind, name }, n) =>
          kind === "plugin" && name !== asked[n] && !asked[n]?.includes(":")
            ? [{ code: "whole-plugin", message: `${asked[n]} belongs to plugin ${name}, which links as a whole.` }]
            : [],
        )
        return {
          facts,
          result: {
            ...result,
            warnings: [...warnings, ...pinned.warnings, ...leftOut, ...widened, ...result.warnings],
          },
        }
      }),
      (machine) =>
        all ? undefined : together([subjectsNamed(machine, asked), ...(project ? [installedRows(machine)] : [])]),
    )
  }),
})
