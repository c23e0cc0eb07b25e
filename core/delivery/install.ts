import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { ScriptConsent } from "../catalog/skill/skill.js"
import { Severity } from "../inspect/finding.js"
import { acceptFindings, withAccepted } from "../install/accept.js"
import { INSTALL_ERRORS } from "../install/errors.js"
import { NotFound, remedy, Warning } from "../kernel/errors.js"
import { operation } from "../kernel/operation.js"
import { cwd, Flag } from "./agents/destination.js"
import { changeFolders, requireSameLock } from "./apply/change-folders.js"
import { finishWrites } from "./apply/finish-writes.js"
import { limitsAt } from "./forms/limits.js"
import { type Project, projectAround } from "./lock/open-project.js"
import { keyOf, LOCK_FILE } from "./lock/pin.js"
import { reproduce } from "./lock/reproduce.js"
import { keepOrReplace, refuseBlocked } from "./plan/move.js"
import { decidePins, installedRows, lastWritten, type PinUpdate, placed, replaceableIn } from "./plan/pins.js"

export const requireLock = (project: Project) =>
  project.lock
    ? Effect.succeed(project)
    : new NotFound({
        code: "not-found",
        message: `There is no ${LOCK_FILE} in ${project.root}.`,
        facts: { project: project.root },
        remedies: [
          remedy("start one", "add", { source: null, agents: null }),
          remedy("start one from the skills already here", "adopt"),
        ],
      })

export const install = operation({
  summary: "Make a project's folders exactly what its lock file names",
  access: "admin",
  input: Schema.Struct({
    cwd,
    scripts: Schema.optional(ScriptConsent),
    whole: Flag,
    force: Flag,
    failOn: Schema.optional(Severity),
  }),
  output: Schema.Struct({
    project: Schema.String,
    pinned: Schema.Number,
    written: Schema.Array(Schema.String),
    removed: Schema.Array(Schema.String),
    warnings: Schema.Array(Warning),
  }),
  errors: [
    ...INSTALL_ERRORS,
    "changed-meanwhile",
    "findings",
    "invalid-lock",
    "name-taken",
    "needs-confirmation",
    "needs-script-consent",
    "needs-selection",
  ],
  run: Effect.fn("install")(function* ({ cwd, failOn, force = false, ...answers }) {
    const { warnings } = yield* finishWrites()
    const project = yield* Effect.flatMap(projectAround(cwd), requireLock)
    const { versions, warnings: leftOut } = yield* reproduce(project, [...project.pins.values()], answers)
    const arrivals = versions.map(({ pin: { kind, name, source }, files, isKnown }) => {
      const origin = source && { ...source, ref: source.commit ?? source.ref }
      return { kind, name, files, origin, isKnown }
    })
    const inspected = yield* acceptFindings(arrivals, failOn)

    return yield* changeFolders(
      Effect.fnUntraced(function* (context) {
        yield* requireSameLock(project)
        const written = yield* lastWritten(context.catalog, context.machine, project)
        const handling = force ? "force" : "insist"
        const updates: Array<PinUpdate> = []
        const limits: Array<Warning> = []
        for (const { pin, files } of versions) {
          const last = written.get(keyOf(pin))
          const next = yield* placed(context, project, pin, files)
          const installed =
            last?.installed.pin === next.installed.pin
              ? { ...next.installed, copied: last.installed.copied }
              : next.installed
          if (last?.installed.pin !== next.installed.pin)
            for (const folder of yield* project.foldersOf(pin)) limits.push(...limitsAt({ ...pin, files }, folder))
          updates.push({
            ...next,
            pin,
            installed,
            before: yield* replaceableIn(project, last?.pin, last?.files),
            handling,
          })
        }
        const dropped = [...written.values()].filter((last) => !project.pins.has(keyOf(last)))
        for (const { kind, name, pin, files } of dropped) {
          updates.push({
            kind,
            name,
            pin: undefined,
            installed: null,
            before: yield* replaceableIn(project, pin, files),
            after: [],
            handling,
          })
        }
        const { facts, steps } = yield* decidePins(context, project, "install", updates)
        yield* refuseBlocked(steps, keepOrReplace(force, false))
        const result = {
          project: project.root,
          pinned: versions.length,
          written: facts
            .filter(({ data }) => data.swaps.length > 0 && project.pins.has(keyOf(data)))
            .map(({ data }) => data.name),
          removed: dropped.map(({ name }) => name),
          warnings: versions
            .filter(({ dropped }) => dropped.length > 0)
            .map(({ pin, dropped }) => ({
              code: "scripts-dropped",
              message: `${pin.name} is installed without ${dropped.join(", ")}.`,
            })),
        }
        return {
          facts: withAccepted(facts, inspected.notable),
          result: {
            ...result,
            warnings: [...inspected.warnings, ...warnings, ...leftOut, ...result.warnings, ...limits],
          },
        }
      }),
      installedRows,
    )
  }),
})
