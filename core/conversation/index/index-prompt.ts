import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { instructionsAt } from "../../catalog/site/instructions.js"
import { parsePageUrl } from "../../catalog/site/matcher.js"
import { blobOf, Sha256 } from "../../kernel/digest.js"
import { operation } from "../../kernel/operation.js"
import { IndexServedInThread } from "../threads/events.js"
import { serve } from "../threads/in-thread.js"
import { ThreadId } from "../threads/stream.js"
import { recentUses } from "../use/usage.js"
import { appliesAt, Except, notAmong, type Offers, offersOf, PageUrl } from "./offers.js"
import { DEFAULT_BUDGET, overflows, renderIndex, renderNames, renderSiteInstructions } from "./skill-index.js"

export const skillsBlock = Effect.fnUntraced(function* (
  offers: Offers,
  url: URL | undefined,
  budget: number,
  {
    except,
    namesOnly,
  }: { readonly except?: ReadonlyArray<string> | undefined; readonly namesOnly?: boolean | undefined } = {},
) {
  const [applies, wanted] = [appliesAt(offers, url), notAmong(except)]
  const entries = offers.all.filter((offer) => offer.loadable && applies(offer) && wanted(offer))
  const uses = overflows(entries, budget) ? yield* recentUses : undefined
  // Among equally used skills, one for this page's site stays.
  return (namesOnly ? renderNames : renderIndex)(
    entries,
    budget,
    ({ skill, card }) => (uses?.get(skill.id) ?? 0) + (card.sites.length > 0 ? 0.5 : 0),
  )
})

export const index = operation({
  summary: "Give the block for a system prompt: the page's site instructions, then the index of skills.",
  access: "read",
  input: Schema.Struct({
    url: Schema.optional(PageUrl),
    thread: Schema.optional(ThreadId),
    budget: Schema.optional(
      Schema.NonNegativeInt.annotations({
        description: "Characters for the skills; 16,000 unless given, 0 is no limit",
      }),
    ),
    except: Except,
    namesOnly: Schema.optional(Schema.Boolean.annotations({ description: "One line of names, most used first" })),
  }),
  output: Schema.Struct({
    text: Schema.String,
    skills: Schema.Array(Schema.Struct({ name: Schema.String })),
    omitted: Schema.Number,
  }),
  errors: ["invalid-input"],
  run: Effect.fn("index")(function* ({ url: typed, thread, budget = DEFAULT_BUDGET, ...form }) {
    const sha256 = yield* Sha256
    const url = typed ? yield* parsePageUrl(typed) : undefined
    return yield* serve(
      thread,
      Effect.fnUntraced(function* ({ catalog }) {
        const sites = url ? renderSiteInstructions(yield* instructionsAt(catalog, url)) : ""
        const { text: block, skills, omitted } = yield* skillsBlock(yield* offersOf(catalog), url, budget, form)
        const text = [sites, block].filter(Boolean).join("\n\n")
        const record = (thread: string) => {
          const blob = blobOf(sha256, text)
          const data = { thread, text: blob.digest, listed: skills.length, omitted }
          return { facts: [IndexServedInThread.make(data)], blobs: [blob] }
        }
        return { result: { text, skills, omitted }, record }
      }),
    )
  }),
})
