import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import type { OpenSource } from "../../source/sources.js"
import { join } from "../discover/listing.js"
import { descriptionOf } from "../discover/offer.js"
import { survey } from "../discover/survey.js"
import type { Plan } from "../plan.js"
import { summaryOf } from "../read/read-skill.js"
import { readingOf } from "../read/reading.js"
import type { Listed } from "./listings.js"

/** All that can be added from a source. What a plan has read is not read again. */
export const listSource = Effect.fnUntraced(function* (source: OpenSource, plan?: Plan) {
  const found = plan?.surveyed?.found ?? (yield* survey(source))
  const reading = plan?.surveyed?.reading ?? readingOf(source, found.listing)
  const loose = new Map(plan?.skills.map(({ path, draft }) => [path, draft]))
  const ofPlugins = new Map(plan?.plugins.map(({ draft }) => [draft.id, draft.skills]))
  const skills: Array<Listed & { readonly path: string }> = []
  for (const { path, plugin } of found.skills) {
    const draft =
      loose.get(path) ??
      (plugin && ofPlugins.get(plugin.id)?.find((one) => join(plugin.path, one.path) === path)?.draft)
    const { name, description, usable } = draft
      ? { name: draft.name, description: draft.card.description, usable: true }
      : yield* summaryOf(reading, path)
    if (usable) skills.push({ kind: "skill", name, description: description ?? "", plugin: plugin?.id, path })
  }
  // A folder is kept only where the name would not say which is meant. Copies for several agents are listed once.
  const byName = Object.values(Arr.groupBy(skills, ({ name }) => `:${name}`)).flatMap((group) =>
    group.length === 1
      ? group.map(({ path: _, ...skill }): Listed => skill)
      : Arr.dedupeWith(group, (a, b) => a.description === b.description && a.plugin === b.plugin),
  )
  const plugins = found.offers.flatMap((offer): ReadonlyArray<Listed> => {
    if (offer.kind === "skill" || (offer.kind === "unusable" && !offer.ifWhole)) return []
    const description = descriptionOf(offer.kind === "unusable" ? (offer.ifWhole ?? offer) : offer) ?? ""
    return [{ kind: "plugin", name: offer.id, description }]
  })
  return [...byName, ...plugins]
})
