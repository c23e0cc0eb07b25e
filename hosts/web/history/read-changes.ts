import type { LogEntry } from "../../../core/history/log/log.js"
import { call } from "../backend/library.js"

/** The events of one command, oldest first. */
export type Change = [LogEntry, ...Array<LogEntry>]

/** The newest `count` changes, newest first, each with all its events that are about `name`, if given. */
const newestChanges = async (name: string | undefined, count: number) => {
  const changes: Array<Change> = []
  let before: number | undefined
  for (let limit = count * 2; ; limit = Math.min(limit * 4, 2000)) {
    const page = await call("log", { library: true, name, before, limit })
    for (const event of page.toReversed()) {
      const current = changes.at(-1)
      if (current?.[0].change === event.change) current.unshift(event)
      else if (changes.length < count) changes.push([event])
      else return { changes, more: true }
    }
    if (page.length < limit) return { changes, more: false }
    before = page[0]?.position
  }
}

/** The same, with the ids of the undos, and of the changes that stand undone: an undo that was undone does not count. */
export const readChanges = async (name: string | undefined, count: number) => {
  const { changes, more } = await newestChanges(name, count)
  const since = (changes.at(-1)?.[0].start ?? 1) - 1
  // One skill's events leave out those that say what was undone.
  const undos = await call("log", { library: true, type: "ChangeUndone", since, limit: 0 })
  const undone = new Set<unknown>()
  for (const { change, data } of undos.toReversed()) {
    if (!undone.has(change)) undone.add(new Map(Object.entries(data ?? {})).get("change"))
  }
  const [latest] = await call("log", { library: true, limit: 1 })
  return { changes, more, undone, undos: new Set(undos.map(({ change }) => change)), latest: latest?.position }
}
