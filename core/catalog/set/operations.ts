import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { operation } from "../../kernel/operation.js"
import { change } from "../../ledger/change.js"
import { readCatalog } from "../../ledger/library.js"
import { type Selection, together } from "../../ledger/rows/selection.js"
import { plugins } from "../plugin/tables.js"
import { rowsNamed } from "../skill/find.js"
import { skills } from "../skill/tables.js"
import { decideSetAdd, decideSetRemove, lookUpMember } from "./decide.js"
import { Membership, memberships } from "./events.js"
import { isSetName, memberRow, presentMembers, setNamed, setOf } from "./members.js"

export const SomeNames = Schema.Array(Schema.String)
  .pipe(Schema.minItems(1))
  .annotations({ description: "Names, where @SET stands for the members of a set" })

export const Named = Membership.pick("name", "kind")

/** A skill or plugin. If there is none: all skills, to suggest one. */
const memberNamed = (name: string): Selection =>
  function* () {
    if (!lookUpMember(yield [...rowsNamed(name), plugins.row(name)], name)) yield [skills.all]
  }

const setWith = (set: string, names: ReadonlyArray<string>) =>
  together([setNamed(set), ...names.map((name) => (isSetName(name) ? setNamed(setOf(name)) : memberNamed(name)))])

const namesIn = (facts: ReadonlyArray<{ readonly data: Membership }>) =>
  facts.map(({ data: { name, kind } }) => ({ name, kind }))

export const setAdd = operation({
  summary: "Add skills and plugins to a set, making it if it is new",
  access: "write",
  input: Schema.Struct({ set: Schema.String, names: SomeNames }),
  output: Schema.Struct({ set: Schema.String, added: Schema.Array(Named) }),
  errors: ["not-found"],
  run: Effect.fn("setAdd")(({ set: typed, names }) => {
    const set = setOf(typed)
    return change(
      ({ catalog }) =>
        Effect.map(decideSetAdd(catalog, set, names), (facts) => ({ facts, result: { set, added: namesIn(facts) } })),
      { catalog: setWith(set, names) },
    )
  }),
})

export const setRemove = operation({
  summary: "Take skills and plugins out of a set, or without names remove the set. They stay in the library",
  access: "write",
  input: Schema.Struct({ set: Schema.String, names: Schema.optional(SomeNames) }),
  output: Schema.Struct({ set: Schema.String, removed: Schema.Array(Named) }),
  errors: ["not-found"],
  run: Effect.fn("setRemove")(({ set: typed, names }) => {
    const set = setOf(typed)
    return change(
      ({ catalog }) =>
        Effect.map(decideSetRemove(catalog, set, names), (facts) => ({
          facts,
          result: { set, removed: namesIn(facts) },
        })),
      { catalog: setWith(set, names ?? []) },
    )
  }),
})

export const setList = operation({
  summary: "List the sets, each with its members that are in the library",
  access: "read",
  input: Schema.Struct({}),
  output: Schema.Array(Schema.Struct({ name: Schema.String, members: Schema.Array(Named) })),
  errors: [],
  run: Effect.fn("setList")(function* () {
    const catalog = yield* readCatalog(function* () {
      yield Array.from((yield [memberships.all]).all(memberships).values(), memberRow)
    })
    const bySet = Arr.groupBy(catalog.all(memberships).values(), ({ set }) => `@${set}`)
    return Object.values(bySet)
      .map((rows) => ({
        name: rows[0].set,
        members: presentMembers(catalog, rows).map(({ name, kind }) => ({ name, kind })),
      }))
      .sort((a, b) => (a.name < b.name ? -1 : 1))
  }),
})
