import Papa from "papaparse"
import type { OutputOf } from "../../../core/app/client.js"

type Item = OutputOf<"report">["installed"][number]

/** What a spreadsheet would take for a formula, a number, a date or a truth value. It gets a leading apostrophe. */
const NOT_TEXT = /^\s*[=+\-@]|^[\t\r]|^(?:\d+(?:[.,]\d+)?(?:e-?\d+)?%?|\d+(?:[-/:]\d+){1,2}|true|false)$/i

const countOf = (level: string) => (item: Item) => item.findings.filter(({ severity }) => severity === level).length

const columns: Readonly<Record<string, (item: Item) => string | number | boolean | undefined>> = {
  name: ({ name }) => name,
  kind: ({ kind }) => kind,
  scope: ({ scope }) => scope,
  plugin: ({ plugin }) => plugin,
  version: ({ version }) => version,
  enabled: ({ enabled }) => enabled,
  source: ({ source }) => source,
  ref: ({ origin }) => origin?.ref,
  commit: ({ commit }) => commit,
  digest: ({ digest }) => digest,
  license: ({ license }) => license,
  inspected: ({ inspected }) => inspected,
  high: countOf("high"),
  medium: countOf("medium"),
  low: countOf("low"),
  findings: ({ findings }) => [...new Set(findings.map(({ code }) => code))].join(" "),
}

export const asCsv = (items: ReadonlyArray<Item>): string =>
  Papa.unparse([Object.keys(columns), ...items.map((item) => Object.values(columns).map((cell) => cell(item)))], {
    newline: "\n",
    escapeFormulae: NOT_TEXT,
    // A spreadsheet in some languages splits at semicolons, which would start a new cell within the text.
    quotes: (value) => typeof value === "string" && /[;\t]/.test(value),
  })
