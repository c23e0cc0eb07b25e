import * as Effect from "effect/Effect"
import { currentEntries } from "../../catalog/entries.js"
import { retryConflicts } from "../../ledger/store/retry.js"
import type { Document } from "./postings.js"
import { isLoadable } from "./search-library.js"
import { rank, withDocuments, without } from "./segments.js"
import { libraryIndex } from "./stored-index.js"

const MOST_NAMED = 5

/** Where each prompt puts its skill among those that a model may load. The skill itself may be disabled, or a draft. */
export const rankPrompts = Effect.fnUntraced(
  function* (
    drafts: ReadonlyArray<Omit<Document, "id">>,
    prompts: ReadonlyArray<{ readonly skill: string; readonly prompt: string }>,
  ) {
    const drafted = new Set(drafts.map(({ name }) => name))
    const rivals = new Set([...(yield* currentEntries).filter(isLoadable).map(({ skill }) => skill.name), ...drafted])
    const index = withDocuments(
      without(yield* libraryIndex, ([, name]) => drafted.has(name)),
      drafts.map((draft) => ({ ...draft, id: draft.name, aliases: [`/${draft.name}`] })),
    )
    const ranks = yield* Effect.forEach(prompts, ({ skill, prompt }) =>
      Effect.map(rank(index, prompt), ({ best, explain }) => {
        const ranked = best().filter(({ name }) => name === skill || rivals.has(name))
        const at = ranked.findIndex(({ name }) => name === skill)
        const above = at < 0 ? ranked : ranked.slice(0, at)
        return {
          rank: at < 0 ? null : at + 1,
          beatenBy: above.slice(0, MOST_NAMED).map(({ name }) => name),
          matched: at < 0 ? [] : explain(ranked.slice(at, at + 1)).flat(),
        }
      }),
    )
    return { among: new Set([...rivals, ...prompts.map(({ skill }) => skill)]).size, ranks }
  },
  (ranked) => retryConflicts(ranked),
)
