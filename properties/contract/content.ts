import * as Effect from "effect/Effect"
import { INDEXES } from "../../core/ledger/store/port.js"
import { allPages, blob, commit, count, digest, event, row, rule, same } from "./kit.js"

/** In byte order, which no locale shares. Several are wildcards or quotes in some query language. */
const names = [
  " ",
  '"',
  "%",
  "'",
  "10",
  "9",
  "A",
  "NULL",
  "Z",
  "\\",
  "_",
  "__proto__",
  "a",
  "a b",
  "a/b",
  "ab",
  "{,}",
  "~",
]

export const contentRules = [
  rule("returns text unchanged", function* (store) {
    const texts = [
      "",
      "NULL",
      '{"b": 1,  "a": "\\u0000\\ud800"}',
      "\ufeff技能 🧭 e\u0301\r\n\t'\"\\",
      "x".repeat(300_000),
    ]
    const events = texts.map((payload, index) => ({ ...event("a", index + 1), payload }))
    const put = texts.map((text, index) => row("a", `${index}`, text))
    yield* store.commit(commit("1", { events, put }))
    same(
      (yield* store.events({ limit: 10 })).map(({ payload }) => payload),
      texts,
    )
    same((yield* store.read([], [{ stream: "a", prefix: "" }])).rows, put)
  }),

  rule("reads ranges in the order asked, each in byte order, taking prefixes literally", function* (store) {
    const put = ["s", "s2"].flatMap((stream) => names.map((key) => row(stream, key)))
    yield* store.commit(commit("1", { put: put.toReversed() }))
    const ranges = ["", "none", ...names.toReversed()].map((prefix) => ({ stream: "s", prefix }))
    same(
      (yield* store.read([], ranges)).rows,
      ranges.flatMap(({ prefix }) => put.filter(({ stream, key }) => stream === "s" && key.startsWith(prefix))),
    )
  }),

  rule("gives the row that an exact range names, and nothing outside its prefix", function* (store) {
    yield* store.commit(commit("1", { put: ["s", "s2"].flatMap((stream) => names.map((key) => row(stream, key))) }))
    for (const prefix of [...names, "a/", "none"]) {
      const { rows } = yield* store.read([], [{ stream: "s", prefix, exact: true }])
      // A store may treat the range as any other, and so give longer keys too.
      same(
        rows.filter(({ stream, key }) => stream !== "s" || key === prefix || !key.startsWith(prefix)),
        names.includes(prefix) ? [row("s", prefix)] : [],
      )
    }
  }),

  rule("commits the rows of the indexes with the rest, or not at all", function* (store, twin) {
    const entry = (key: string) => row(INDEXES, key, "")
    const ranges = [INDEXES, "a"].map((stream) => ({ stream, prefix: "" }))
    const first = commit("1", { events: [event("a", 1)], put: [...["p/1", "q", "r"].map(entry), row("a", "q")] })
    yield* store.commit(first)
    same((yield* twin.read([], ranges)).rows, first.put)
    const changes = { clear: [{ stream: INDEXES, prefix: "p/" }], remove: [entry("q")], put: [entry("p/2")] }
    yield* store.commit(commit("2", { ...changes, expected: new Map([["a", 1]]) }))
    // Neither a repeated commit nor one that conflicts may touch them.
    yield* store.commit(first)
    yield* Effect.flip(store.commit(commit("3", { events: [event("a", 1)], put: [entry("late")] })))
    same((yield* twin.read([], ranges)).rows, [entry("p/2"), entry("r"), row("a", "q")])
    // A store may list them among its rows or leave them out.
    same(
      (yield* twin.rows({ limit: 10 })).filter(({ stream }) => stream !== INDEXES),
      [row("a", "q")],
    )
  }),

  rule("clears, removes and then puts rows", function* (store) {
    const put = [row("a", "p/1"), row("a", "p/2"), row("a", "q"), row("a", "q2"), row("a", "r"), row("b", "p/1")]
    yield* store.commit(commit("1", { put }))
    yield* store.commit(
      commit("2", {
        clear: [{ stream: "a", prefix: "p/" }],
        remove: [row("a", "q"), row("a", "unknown")],
        put: [row("a", "p/2", "new"), row("a", "r", "new")],
      }),
    )
    same(yield* store.rows({ limit: 10 }), [
      row("a", "p/2", "new"),
      row("a", "q2"),
      row("a", "r", "new"),
      row("b", "p/1"),
    ])
  }),

  rule("pages events, rows and heads by stream", function* (store) {
    const versions = count(11)
    const events = versions.flatMap((version) => names.toReversed().map((stream) => event(stream, version)))
    const rows = names.flatMap((stream) => ["", "B", "a"].map((key) => row(stream, key)))
    yield* store.commit(commit("1", { events, put: rows.toReversed() }))
    same(
      (yield* allPages(7, store.eventsByStream, (last) => last)).map(({ stream, version }) => [stream, version]),
      names.flatMap((stream) => versions.map((version) => [stream, version])),
    )
    same(yield* allPages(4, store.rows, (last) => last), rows)
    for (const prefix of ["", "a", "_", "%", "none"]) {
      const heads = yield* allPages(
        2,
        (page) => store.heads({ ...page, prefix }),
        (last: { stream: string }) => last.stream,
      )
      same(
        heads.map(({ stream }) => stream),
        names.filter((name) => name.startsWith(prefix)),
      )
    }
    same((yield* store.heads({ prefix: "a", after: "A", limit: 1 }))[0]?.stream, "a")
    same(yield* store.heads({ prefix: "a", after: "z", limit: 1 }), [])
  }),

  rule("filters events by every combination of stream, types, bounds and order", function* (store) {
    const events = count(24).map((n) => event(n % 2 ? "a" : "b", Math.ceil(n / 2), `T${n % 3}`))
    yield* store.commit(commit("1", { events }))
    const stored = events.map((sealed, index) => ({ ...sealed, position: index + 1 }))
    const bounds = [{}, { after: 5 }, { before: 9 }, { after: 5, before: 20 }, { after: 9, before: 9 }, { before: 0 }]
    for (const stream of [undefined, "a", "unknown"]) {
      for (const types of [undefined, [], ["T1"], ["T2", "T0", "T2", "unknown"]]) {
        for (const bound of bounds) {
          const { after = 0, before = 99 } = bound
          const found = stored
            .filter((event) => event.stream === (stream ?? event.stream) && (types?.includes(event.type) ?? true))
            .filter(({ position }) => position > after && position < before)
          const query = { stream, types, ...bound, limit: 5 }
          same(yield* store.events(query), found.slice(0, 5), JSON.stringify(query))
          same(yield* store.events({ ...query, newestFirst: true }), found.reverse().slice(0, 5), JSON.stringify(query))
        }
      }
    }
  }),

  rule("keeps a blob's bytes as first given, until it is erased", function* (store, twin) {
    const everyByte = Uint8Array.from(count(256))
    const blobs = [blob(1, everyByte), blob(2, new Uint8Array()), blob(3, everyByte.subarray(7, 9)), blob(4)]
    yield* store.commit(commit("1", { blobs: [...blobs, blob(4)] }))
    yield* store.commit(commit("2", { blobs: [blob(1)] }))
    same(yield* twin.blobs([1, 2, 3, 4, 4, 5].map(digest)), new Map(blobs.map(({ digest, bytes }) => [digest, bytes])))
    yield* store.commit(commit("3", { erase: [digest(1), digest(5)] }))
    same(yield* twin.blobs([digest(1)]), new Map())
    same(
      yield* allPages(2, twin.blobSizes, (last) => last.digest),
      blobs.slice(1).map(({ digest, bytes }) => ({ digest, size: bytes.length })),
    )
    yield* store.commit(commit("4", { blobs: [blob(1)] }))
    same((yield* twin.blobs([digest(1)])).get(digest(1)), blob(1).bytes)
  }),

  rule("takes thousands of blobs, events and streams in one commit", function* (store) {
    const numbers = count(5000)
    const events = numbers.map((n) => event(`s${n}`, 1))
    const put = numbers.map((n) => row(`s${n}`, "k"))
    same(yield* store.commit(commit("1", { events, put, blobs: numbers.map((n) => blob(n)) })), 5000)
    const streams = events.map(({ stream }) => stream)
    const snapshot = yield* store.read(
      streams,
      streams.map((stream) => ({ stream, prefix: "" })),
    )
    same([snapshot.heads.size, snapshot.rows], [5000, put])
    same((yield* store.blobs(numbers.map(digest))).size, 5000)
  }),
]
