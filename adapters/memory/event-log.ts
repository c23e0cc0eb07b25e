import type { EventQuery, StoredEvent } from "../../core/ledger/store/port.js"
import { boundsOf, mergePages } from "../../core/ledger/store/rules.js"
import { firstWhere } from "./sorted-map.js"

const filterName = (stream = "", type = "") => `${stream}\n${type}`

/** Events in position order, listed once under each filter that finds them, so that no query scans. */
export class EventLog {
  readonly #lists = new Map<string, Array<StoredEvent>>()

  matching(stream?: string, type?: string): ReadonlyArray<StoredEvent> {
    return this.#lists.get(filterName(stream, type)) ?? []
  }

  append(event: StoredEvent) {
    const { stream, type } = event
    for (const name of [filterName(), filterName(stream), filterName("", type), filterName(stream, type)]) {
      const list = this.#lists.get(name)
      if (list) list.push(event)
      else this.#lists.set(name, [event])
    }
  }

  query(query: EventQuery) {
    const { after, before } = boundsOf(query)
    const pages = [...new Set(query.types ?? [undefined])].map((type) => {
      const events = this.matching(query.stream, type)
      const start = firstWhere(events, (event) => event.position > after)
      const end = firstWhere(events, (event) => event.position >= before)
      return query.newestFirst
        ? events.slice(Math.max(start, end - query.limit), end)
        : events.slice(start, Math.min(end, start + query.limit))
    })
    return mergePages(query, pages)
  }
}
