import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { PluginDraft } from "../../catalog/plugin/read/draft.js"
import type { Draft } from "../../catalog/skill/read/draft.js"
import { acceptFindings, arrivalsOf } from "../../install/accept.js"
import { needsConsent, scriptsIn, scriptsOf, withConsent } from "../../install/consent.js"
import type { Planned } from "../../install/plan.js"
import { Questions } from "../../install/questions.js"
import { stage } from "../../install/stage.js"
import { hexOf } from "../../kernel/digest.js"
import { remedy } from "../../kernel/errors.js"
import { FOLLOWED } from "../../kernel/origin.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { pluginDraft, skillDraft } from "../snapshot/drafts.js"
import { revocationRecords } from "../snapshot/records.js"
import { entriesOf, heldFrom, versionOf } from "./held.js"
import type { Team } from "./tables.js"
import type { Offered } from "./upstream.js"

const scriptsUnanswered = ({ url }: Team) => ({
  code: "needs-script-consent",
  message: `You have not said what to do with the scripts of ${url}.`,
  remedies: [
    remedy("keep them, later ones too", "follow", { url, scripts: "keep" }),
    remedy("leave them out", "follow", { url, scripts: "drop" }),
  ],
})

/**
 * Fetches, reads and hashes what is new. What cannot be taken is held back with its reason, so that it never stands
 * in the way of a revocation. With `ask`, scripts that have no answer are a question instead.
 */
export const stageArrivals = Effect.fnUntraced(function* (
  catalog: Catalog,
  team: Team,
  offered: Offered,
  ask: boolean,
) {
  const held = heldFrom(catalog, team.url)
  const revoked = new Set(revocationRecords.in(offered.snapshot).map(({ name }) => name))
  const wanted = [...entriesOf(offered.snapshot)].filter(([folder, { name, enabled, digest }]) => {
    const old = held.get(folder)
    const isCurrent = old && versionOf(old) === digest && (old.record.scripts ?? team.scripts) === team.scripts
    return enabled && !revoked.has(name) && !isCurrent
  })

  const loaded = yield* offered.load(wanted.map(([folder]) => folder))
  const heldBack = new Map(offered.refused)
  const [skills, plugins]: [Array<Planned<Draft>>, Array<Planned<PluginDraft>>] = [[], []]
  let needsAnswer = false
  for (const [path, entry] of wanted) {
    const origin = { kind: FOLLOWED, location: team.url, commit: hexOf(entry.digest), path }
    const reading = Effect.gen(function* () {
      const files = yield* loaded.get(path) ?? Either.right([])
      if (!ask && !team.scripts && scriptsOf(files).length > 0) {
        needsAnswer = true
        return heldBack.set(path, `It has scripts, such as ${scriptsOf(files)[0]}.`)
      }
      if ("title" in entry) return plugins.push({ path, origin, draft: yield* pluginDraft(entry, files) })
      return skills.push({ path, origin, draft: { ...(yield* skillDraft(entry, files)), name: entry.name } })
    })
    yield* Effect.catchTag(reading, "Refused", ({ message }) => Effect.succeed(heldBack.set(path, message)))
  }

  const plan = { skills, plugins, remote: [], skipped: [], warnings: [], several: true }
  const carriers = team.scripts ? [] : scriptsIn(plan)
  const scripts =
    carriers.length > 0 ? yield* (yield* Questions).scripts(carriers, needsConsent(plan, carriers)) : team.scripts
  const staged = yield* stage(withConsent(plan, scripts ?? "drop"))
  const { warnings } = yield* acceptFindings(arrivalsOf(staged), undefined, !ask)
  const remedies = [remedy("see the findings", "inspect", { name: null })]
  const findings = warnings.map((one) => ({ ...one, remedies: one.remedies && remedies }))
  return { staged, heldBack, scripts, findings, warnings: needsAnswer ? [scriptsUnanswered(team)] : [] }
})
