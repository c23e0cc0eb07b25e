// `list`, `show`, `search` and the completion of names, as usually typed, without Effect or the parser of arguments.
import { existsSync, readdirSync } from "node:fs"
import { dirname, join } from "node:path"
import { listSessions } from "../../../adapters/dev-session/state.js"
import { reportsIn } from "../../../adapters/spool/write.js"
import { type QuickReads, readQuickly, requireOrdinary } from "../../../adapters/sqlite/quick-read.js"
import { PROJECT_POLICY, USER_POLICY } from "../../../core/inspect/policy/file-names.js"
import { skillbookHome, spoolFor, storeLocation } from "../../node/home.js"
import { thisPlace } from "../../node/this-place.js"
import { startingWith, TAKE_NAMES } from "../completions.js"
import { mayMeanCommand, renderFound } from "../skills/render-found.js"
import { renderList } from "../skills/render-list.js"
import { renderSkill } from "../skills/render-skill.js"
import { endWithReader, inertData, inertJson, print } from "../terminal.js"
import { allSkills, list, search, show } from "./answers.js"

const hasPolicyAround = (folder: string): boolean =>
  existsSync(join(folder, PROJECT_POLICY)) || (dirname(folder) !== folder && hasPolicyAround(dirname(folder)))

/** A policy can switch skills off without an event. */
const requireNoPolicy = () =>
  requireOrdinary(!existsSync(join(skillbookHome(), USER_POLICY)) && !hasPolicyAround(process.cwd()))

const requireEmptySpool = (store: string) => {
  const reports = reportsIn(spoolFor(store))
  requireOrdinary(!existsSync(reports) || readdirSync(reports).length === 0)
}

const isOption = (word: string) => word.startsWith("-")

const answerTo = (args: ReadonlyArray<string>, store: string): ((library: QuickReads) => string) => {
  const [command, ...rest] = args.filter((word) => word !== "--json")
  const json = args.includes("--json")
  const printed = <A>(result: A, render: (result: A) => string) =>
    json ? inertJson(result) : render(inertData(result))

  if (command === "completion") {
    const [words, dashes, taker = "", ...names] = rest
    requireOrdinary(!json && words === "--words" && dashes === "--" && TAKE_NAMES.has(taker))
    requireOrdinary(names.length > 0 && !names.some(isOption))
    return (library) => startingWith(names.at(-1) ?? "")(inertData(allSkills(library).map(({ name }) => name)))
  }
  requireNoPolicy()
  // The usual way puts back what a killed `dev` had set aside.
  requireOrdinary(listSessions(skillbookHome()).length === 0)
  if (command === "search") {
    const limit = rest.at(-2) === "--limit" ? rest.splice(-2)[1] : "10"
    const query = rest.join(" ")
    requireOrdinary(/^\d{1,6}$/.test(limit ?? "") && rest.length > 0 && !rest.some(isOption) && !mayMeanCommand(query))
    return (library) => printed(search(library, query, Number(limit)), renderFound)
  }
  const [name, ...more] = rest
  if (command === "show" && name !== undefined && !isOption(name) && more.length === 0) {
    return (library) => printed(show(library, name.normalize()), renderSkill)
  }
  requireOrdinary(command === "list" && name === undefined)
  if (!json) requireEmptySpool(store)
  return (library) => printed(list(library, { use: json ? undefined : thisPlace() }), renderList)
}

const textFor = (args: ReadonlyArray<string>) => {
  try {
    const [given, rest] = args[0] === "--store" ? [args[1], args.slice(2)] : [undefined, args]
    const store = storeLocation(given)
    return readQuickly(store, answerTo(rest, store))
  } catch {
    return undefined
  }
}

/** False if it has printed nothing, and the command is to be run the usual way. */
export const answerQuickly = (args: ReadonlyArray<string>): boolean => {
  const text = textFor(args)
  if (text === undefined) return false
  endWithReader()
  print(text)
  return true
}
