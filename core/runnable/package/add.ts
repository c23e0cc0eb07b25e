import * as Effect from "effect/Effect"
import { lookUp } from "../../catalog/skill/find.js"
import { type AlsoDecide, install, preview } from "../../install/install.js"
import type { Plan } from "../../install/plan.js"
import type { Report } from "../../install/report.js"
import { type Refused, remedy, type Warning } from "../../kernel/errors.js"
import { readCatalog } from "../../ledger/library.js"
import { together } from "../../ledger/rows/selection.js"
import { inPhase } from "../call/phase.js"
import { decideFirstUse } from "../decide.js"
import { runnableNamed } from "../installed.js"
import { grantOf } from "../tables.js"
import { readPackage } from "./read-package.js"
import { Registry } from "./registry.js"
import type { OpenPackage, PackageOptions } from "./resolve.js"

const untrusted = (name: string): Warning => ({
  code: "untrusted",
  message: `${name} runs code, and cannot be called until you trust it.`,
  remedies: [remedy("review and trust it", "trust", { id: name })],
})

/** Records a package, and its namespace's key, in one change; then tells the runtime. Nothing in it is run. */
export const addRunnable = Effect.fn("addRunnable")(function* (opened: OpenPackage, options: PackageOptions = {}) {
  const { tree, origin, signedBy } = opened
  const { draft } = yield* inPhase("Fetch")(readPackage(tree))
  const unsigned = { code: "unsigned", message: `${draft.name} is unsigned: it did not come from a registry.` }
  const plan: Plan = {
    skills: [{ path: "", origin, draft }],
    plugins: [],
    remote: [],
    skipped: [],
    warnings: [...opened.warnings, ...(signedBy ? [] : [unsigned])],
    several: false,
  }
  // Its code is the whole point of it, and `trust` is the consent.
  const decisions = { scripts: "keep", onConflict: options.onConflict, failOn: options.failOn } as const
  if (options.dryRun || options.list)
    return yield* preview(plan, { ...decisions, list: options.list, contents: options.contents })

  const pin: AlsoDecide<Refused<"key-changed">, never> = (taken, catalog) =>
    signedBy && taken.skills.length > 0
      ? Effect.map(decideFirstUse(catalog, signedBy), (facts) => ({ facts, blobs: [] }))
      : Effect.succeed({ facts: [], blobs: [] })
  const report = yield* inPhase("Fetch")(install(plan, decisions, pin))

  const catalog = yield* readCatalog(together(report.skills.map(({ name }) => runnableNamed(name))))
  const registry = yield* Registry
  const waiting = report.skills
    .flatMap(({ name }) => lookUp(catalog, name) ?? [])
    .filter((skill) => !grantOf(catalog, skill))
  const changed = report.skills.some(({ outcome }) => outcome !== "unchanged")
  const notices = changed && registry ? yield* registry.notify : []
  return {
    ...report,
    warnings: [...report.warnings, ...waiting.map(({ name }) => untrusted(name)), ...notices],
  } satisfies Report
})
