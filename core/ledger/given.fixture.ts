import * as Either from "effect/Either"
import { expect } from "vitest"
import { definitions } from "../app/definitions.js"
import type { Fact } from "./events/definition.js"
import { evolve } from "./rows/project.js"
import { Rows } from "./rows/rows.js"

type Decided = ReadonlyArray<Fact> | { readonly facts: ReadonlyArray<Fact> }

/** A fact from its type and data, as a test writes them. */
export const factOf = ({ type, data }) => definitions.events.get(type).make(data)

/** Given events, when a decision is made on the rows they leave, then these events or this refusal. */
export const given = (...history: ReadonlyArray<Fact>) => ({
  when: (decide: (rows: Rows) => Decided | Either.Either<Decided, unknown>) => {
    const decided = decide(evolve(Rows.empty, history.map(factOf)))
    const outcome = Either.map(Either.isEither(decided) ? decided : Either.right(decided), (result) =>
      "facts" in result ? result.facts : result,
    )
    return {
      /** With no arguments: nothing happened. */
      emits: (...facts: ReadonlyArray<object>) => expect(Either.merge(outcome)).toMatchObject(facts),
      refuses: (code: string, mentions = "") =>
        expect(Either.merge(outcome)).toMatchObject({ code, message: expect.stringContaining(mentions) }),
    }
  },
})
