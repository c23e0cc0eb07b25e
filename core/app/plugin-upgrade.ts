import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { findPlugin, pluginNamed } from "../catalog/plugin/find.js"
import { INSTALL_ERRORS } from "../install/errors.js"
import { Report } from "../install/report.js"
import { Refused, remedy } from "../kernel/errors.js"
import { operation } from "../kernel/operation.js"
import { readCatalog } from "../ledger/library.js"
import { decisionFields } from "./add-input.js"

export const pluginUpgrade = operation({
  summary: "Replace a plugin with what its source holds now, keeping ids and switches",
  access: "write",
  input: Schema.Struct({ id: Schema.String, ref: Schema.optional(Schema.String), ...decisionFields }),
  output: Report,
  errors: [
    "purged",
    ...INSTALL_ERRORS,
    "changed-meanwhile",
    "findings",
    "name-taken",
    "needs-confirmation",
    "needs-script-consent",
    "needs-selection",
  ],
  run: Effect.fn("pluginUpgrade")(function* ({ id, ref, dryRun, ...decisions }) {
    const installed = yield* findPlugin(yield* readCatalog(pluginNamed(id)), id)
    const { asked, origin } = installed
    if (origin.kind === "upload") {
      return yield* new Refused({
        code: "invalid-source",
        message: `Plugin ${id} was uploaded, so there is nowhere to look.`,
        facts: { id },
        remedies: [remedy("replace it", "add", { source: null, upgrade: true })],
      })
    }
    // The installer is kept out of a page's first load.
    const [{ openPlan }, { install, preview }, { wholeAgain }] = yield* Effect.promise(() =>
      Promise.all([import("../install/plan.js"), import("../install/install.js"), import("../install/whole-again.js")]),
    )
    const plan = yield* openPlan(
      { origin: { ...origin, ref: ref ?? origin.ref, commit: undefined } },
      { plugins: [asked], whole: decisions.whole ?? installed.whole },
    )
    const terms = { ...decisions, upgrade: true }
    if (dryRun) return yield* preview(plan, terms)
    const isAsked = decisions.whole === undefined && installed.whole
    return yield* install(plan, { ...terms, ...(isAsked && (yield* wholeAgain(installed, plan))) })
  }),
})
