import type { Fact } from "../events/definition.js"
import { isUnknown } from "../events/definition.js"
import { isFormat1Event } from "../events/format.js"
import { schemaVersion } from "../events/upcast.js"
import { requiredEvents } from "./compatibility.js"
import type { RowChanges } from "./indexes.js"
import type { Rows } from "./rows.js"
import { applyWrites, type Write } from "./table.js"

/** The row writes of one fact. A commit and a rebuild both get them here. */
export const project = (fact: Fact): ReadonlyArray<Write> => {
  const { definition, type, data } = fact
  const writes = definition.project(data)
  if (isFormat1Event(definition) || definition.skippable || isUnknown(fact)) return writes
  const version = schemaVersion(definition.data)
  return [...writes, requiredEvents.put(`${type} ${version}`, { type, version })]
}

export const evolve = (rows: Rows, facts: ReadonlyArray<Fact>): Rows => rows.after(facts.flatMap(project))

/** The net effect of a run of writes on one stream, in the form that a store commits. */
export const rowChanges = (stream: string, writes: ReadonlyArray<Write>): RowChanges => {
  const put = applyWrites(new Map(), writes)
  const removed = new Set(writes.flatMap((write) => (write.op === "remove" && !put.has(write.key) ? [write.key] : [])))
  return {
    clear: writes.flatMap((write) => (write.op === "clear" ? [{ stream, prefix: write.prefix }] : [])),
    remove: Array.from(removed, (key) => ({ stream, key })),
    put: Array.from(put, ([key, value]) => ({ stream, key, value })),
  }
}

export const mergeChanges = (changes: ReadonlyArray<RowChanges>): RowChanges => ({
  clear: changes.flatMap(({ clear }) => clear),
  remove: changes.flatMap(({ remove }) => remove),
  put: changes.flatMap(({ put }) => put),
})
