import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import pg from "pg"
import { Failed, reasonOf } from "../../core/kernel/errors.js"
import { newerLayout } from "../../core/ledger/store/rules.js"
import { batching } from "./batch.js"
import { failureOf, isTransient, lacksTls, mayDependOnTls, nameOf } from "./failure.js"
import { layout, makeTables, mayUseIndexes } from "./layout.js"
import { type Way, waysToConnect } from "./tls.js"

/** It has no name: behind a pooler, the next transaction may run in another session, which has not prepared it. */
type Statement = Pick<pg.QueryConfig<Array<unknown>>, "text" | "values">

/** Work that one statement can do for several callers. */
export interface Shared<Item, Result, Answer> {
  readonly statement: (items: ReadonlyArray<Item>) => Statement
  /** `index` is the place of the item in the statement. */
  readonly answer: (results: ReadonlyArray<Result>, item: Item, index: number) => Answer
  /** Others go alone, so that they hold nobody up. */
  readonly isSmall: (item: Item) => boolean
}

/** Each statement is a transaction of its own, and must be safe to repeat. */
export interface Connection {
  /** Without them, index rows are neither read nor stored, and the ledger reads the whole catalog. */
  readonly hasIndexes: boolean
  readonly query: <Result extends pg.QueryResultRow>(statement: Statement) => Effect.Effect<Array<Result>, Failed>
  readonly shared: <Item, Result extends pg.QueryResultRow, Answer>(
    work: Shared<Item, Result, Answer>,
  ) => (item: Item) => Effect.Effect<Answer, Failed>
}

/** Long enough for a server to restart. */
const reconnecting = Schedule.exponential("20 millis").pipe(
  Schedule.union(Schedule.spaced("500 millis")),
  Schedule.jittered,
  Schedule.upTo("15 seconds"),
)

const makePool = (way: Way) => {
  const types = new pg.TypeOverrides()
  types.setTypeParser(pg.types.builtins.INT8, Number)
  const pool = new pg.Pool({
    ...way,
    types,
    fallback_application_name: "skillbook",
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  })
  // The pool drops an idle connection that the server closed, and reports it here. The next query makes another.
  return pool.on("error", () => {})
}

const poolFor = Effect.fnUntraced(function* (way: Way) {
  const pool = yield* Effect.acquireRelease(
    Effect.sync(() => makePool(way)),
    (pool) => Effect.promise(() => pool.end()),
  )
  yield* Effect.tryPromise({ try: async () => (await pool.connect()).release(), catch: (cause) => cause })
  return pool
})

/** A pool of the first way that the server accepts. It does not wait for the server, so a mistyped URL shows at once. */
const openPool = Effect.fnUntraced(function* (name: string, url: string) {
  const [first, second] = yield* Effect.try({
    try: () => waysToConnect(url),
    catch: (cause) =>
      new Failed({ code: "store", message: `Could not use ${name}: ${reasonOf(cause)}. Check its URL.` }),
  })
  return yield* Effect.catchAll(poolFor(first), (cause) =>
    second && mayDependOnTls(cause)
      ? Effect.mapError(poolFor(second), (later) =>
          lacksTls(cause) ? failureOf(name, later) : failureOf(name, cause, later),
        )
      : failureOf(name, cause),
  )
})

/** Connects, making the tables if there are none. */
export const connect = Effect.fnUntraced(function* (url: string) {
  const name = nameOf(url)
  const pool = yield* openPool(name, url)
  const send = <Result extends pg.QueryResultRow>(query: Statement) =>
    Effect.tryPromise({ try: async () => (await pool.query<Result>(query)).rows, catch: (cause) => cause })
  const explained = Effect.mapError((cause: unknown) => failureOf(name, cause))

  yield* explained(send({ text: makeTables }))
  const [library] = yield* explained(
    send<{ layout: number; encoding: string; indexes: boolean }>({
      text: `SELECT layout, current_setting('server_encoding') AS encoding, ${mayUseIndexes} AS indexes FROM skillbook_library`,
    }),
  )
  if (library && library.layout > layout) return yield* newerLayout(`The library in ${name}`)
  if (library && !["UTF8", "SQL_ASCII"].includes(library.encoding)) {
    return yield* new Failed({
      code: "unsupported",
      message: `The encoding of ${name} is ${library.encoding}, which cannot hold all text. Use a database made with ENCODING 'UTF8'.`,
    })
  }

  const query: Connection["query"] = (statement) =>
    explained(Effect.retry(send(statement), { while: isTransient, schedule: reconnecting }))

  const shared = <Item, Result extends pg.QueryResultRow, Answer>(work: Shared<Item, Result, Answer>) => {
    const together = batching<Item, Answer>(async (items) => {
      const { rows } = await pool.query<Result>(work.statement(items))
      return (item, index) => work.answer(rows, item, index)
    })
    return (item: Item) => {
      const alone = () => Effect.map(query<Result>(work.statement([item])), (rows) => work.answer(rows, item, 0))
      // One caller's fault fails the whole statement, so each then finds out for itself.
      return work.isSmall(item)
        ? Effect.orElse(
            Effect.tryPromise(() => together(item)),
            alone,
          )
        : Effect.suspend(alone)
    }
  }

  return { query, shared, hasIndexes: library?.indexes === true } satisfies Connection
})
