import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { readFileList } from "../../catalog/content.js"
import { Sha256 } from "../../kernel/digest.js"
import { scanEvents } from "../../ledger/events/read-log.js"
import { readCatalog } from "../../ledger/library.js"
import { catalogAt } from "../../ledger/past/catalog-at.js"
import { CATALOG, Rows } from "../../ledger/rows/rows.js"
import { Store } from "../../ledger/store/port.js"
import { targetsOf } from "../plan/links.js"
import { isPluginKey, keyOfLink, subjectByKey, subjectsKeyed, subjectsOf, switchedOn } from "../plan/subject.js"
import type { Receipt, Written } from "../state.js"
import type { WriteQueue } from "./queue.js"

/** A receipt does not say which files were renamed on their way out, but its stamps identify each version. */
const recordsIn = Effect.fnUntraced(function* ({ position, written }: Receipt, machine: string) {
  const sha256 = yield* Sha256
  const catalog = yield* Effect.orElseSucceed(catalogAt(position), () => Rows.empty)
  const records: Array<Written> = []
  for (const { stamp, subject: id, ...record } of written) {
    const subject = catalog.derive(subjectsOf).get(id)
    const shown = subject && switchedOn(catalog, subject)?.flatMap(({ kind, name }) => (kind === "skill" ? [name] : []))
    const version = shown && [subject.name, subject.record.digest, shown.sort(), targetsOf(catalog, machine, subject)]
    const source = version && stamp === sha256.hex(JSON.stringify(version)).slice(0, 24) && subject.record.digest
    const stored = source ? yield* Effect.orElseSucceed(readFileList(source, id), () => []) : []
    const digests = new Set<string>(stored.map(({ digest }) => digest))
    const files = record.files.map((file) => (!source || digests.has(file.digest) ? file : { ...file, source }))
    // During a write, a receipt lists the old version of a file and then the new.
    const paths = new Set<string>()
    const [newer, old] = Arr.partition(files, ({ path }) => paths.size < paths.add(path).size)
    records.push({ ...record, subject: keyOfLink(id), files: old, incoming: { files: newer, links: [] } })
  }
  return records
})

/**
 * Takes over what the first release recorded, and the writes that it had left unfinished.
 * Events from `firstNoted` on are this build's, and are queued by their notes.
 */
export const importReceipt = Effect.fnUntraced(function* (
  receipt: Receipt,
  machine: string,
  queue: WriteQueue,
  firstNoted: number | undefined,
) {
  const { position, unfinished } = receipt
  const head = (yield* (yield* Store).read([CATALOG], [])).heads.get(CATALOG)
  const after = Math.min(position, ...unfinished.map((at) => at - 1))
  yield* scanEvents({ stream: CATALOG, after, before: firstNoted }, (page) =>
    Effect.sync(() => {
      const events = page.filter((event) => event.position > position || unfinished.includes(event.position))
      if (head) queue.addChange({ version: head.version, hash: head.hash }, events)
    }),
  )
  const put = yield* recordsIn(receipt, machine)
  // That release writes any linked plugin flat, also one that has another layout by now.
  const plugins = [...new Set(put.map(({ subject }) => subject).filter(isPluginKey))]
  const catalog = yield* readCatalog(subjectsKeyed(machine, plugins))
  for (const key of plugins) {
    const subject = subjectByKey(catalog, key)
    const isRelaid = subject && targetsOf(catalog, machine, subject).some(({ layout, only }) => layout || only)
    if (head && isRelaid) queue.addSubject({ version: head.version, hash: head.hash }, key, {})
  }
  return { put, receiptImported: true }
})
