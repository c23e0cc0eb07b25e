// What is typed lives here, not in the form that shows it, so that closing a dialog, leaving a screen or reloading
// the tab loses nothing.
import { signal } from "@preact/signals"
import { useLayoutEffect, useMemo } from "preact/hooks"

type Texts = Readonly<Record<string, string>>

interface Typed {
  readonly text: string
  /** The stored text that it started from, then each that the user sent. Any other was written by someone else. */
  readonly known: ReadonlyArray<string>
}

type Fields = ReadonlyMap<string, Typed>

const STORAGE_KEY = "skillbook.drafts"

const kept: Array<[string, Array<[string, Typed]>]> = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]")
const drafts = signal(new Map<string, Fields>(kept.map(([key, fields]) => [key, new Map(fields)])))

const keep = () =>
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify([...drafts.value].map(([key, fields]) => [key, [...fields]])))
addEventListener("pagehide", keep)
// A browser may unload a hidden tab without another event.
document.addEventListener("visibilitychange", keep)

export const forgetDrafts = () => {
  drafts.value = new Map()
}

const fieldsOf = (key: string): Fields => drafts.value.get(key) ?? new Map()

const write = (key: string, fields: Iterable<readonly [string, Typed]>) => {
  const [all, own] = [new Map(drafts.value), new Map(fields)]
  if (own.size > 0) all.set(key, own)
  else all.delete(key)
  drafts.value = all
}

/** The library trims some texts. */
const isKnown = ({ known }: Typed, text: string) => known.some((one) => one.trim() === text.trim())

export interface Draft<Values extends Texts = Texts> {
  /** What was typed, and the stored text of each field that was not touched. */
  readonly values: Values
  readonly dirty: boolean
  /** It was typed before this form was opened. */
  readonly resumed: boolean
  /** The fields that were changed elsewhere since the typing began. */
  readonly contested: ReadonlyArray<{ readonly field: string; readonly before: string; readonly after: string }>
  set(field: keyof Values & string, text: string): void
  discard(): void
  /** Goes on with the typed text, having seen the other. */
  keepMine(): void
  /** Runs what sends `values`, so that their arrival in the library is not taken for someone else's change. */
  send<Result>(work: () => Promise<Result>): Promise<Result>
  /** Forgets the fields that still hold these saved texts. False if something else was typed. */
  settle(saved: Partial<Values>): boolean
}

/** The fields of the form named `key`. `stored` is what they hold in the library now, or their defaults. */
export const useDraft = <Values extends Texts>(key: string, stored: Values): Draft<Values> => {
  const storedText = (field: string) => stored[field] ?? ""
  const fields = [...fieldsOf(key)].filter(([field]) => Object.hasOwn(stored, field))
  const changed = fields.filter(([field, { text }]) => text !== storedText(field))
  const dirty = changed.length > 0
  const opened = useMemo(() => ({ resumed: dirty }), [key])
  opened.resumed &&= dirty

  const unsent = changed.some(([, typed]) => !isKnown(typed, typed.text))
  useLayoutEffect(() => {
    const holdPage = (event: Event) => event.preventDefault()
    if (unsent) addEventListener("beforeunload", holdPage)
    return () => removeEventListener("beforeunload", holdPage)
  }, [unsent])

  const setKnown = (next: (typed: Typed, field: string) => Typed["known"]) =>
    write(
      key,
      [...fieldsOf(key)].map(([field, typed]) => [field, { ...typed, known: next(typed, field) }]),
    )

  return {
    values: { ...stored, ...Object.fromEntries(fields.map(([field, { text }]) => [field, text])) },
    dirty,
    resumed: opened.resumed,
    contested: changed
      .filter(([field, typed]) => !isKnown(typed, storedText(field)))
      .map(([field, { known }]) => ({ field, before: known.at(-1) ?? "", after: storedText(field) })),
    set: (field, text) => {
      const own = new Map(fieldsOf(key))
      const known = own.get(field)?.known ?? [storedText(field)]
      if (text === storedText(field) && text === known.at(-1)) own.delete(field)
      else own.set(field, { text, known })
      write(key, own)
    },
    discard: () => write(key, []),
    keepMine: () => setKnown((_, field) => [storedText(field)]),
    send: (work) => {
      const before = fieldsOf(key)
      setKnown(({ text }, field) => [storedText(field), text])
      return work().catch((cause) => {
        setKnown(({ known }, field) => before.get(field)?.known ?? known)
        throw cause
      })
    },
    settle: (saved) => {
      const left = [...fieldsOf(key)].filter(([field, { text }]) => text !== saved[field])
      write(key, left)
      return !left.some(([field]) => Object.hasOwn(saved, field))
    },
  }
}
