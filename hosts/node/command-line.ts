import * as Schema from "effect/Schema"
import type { OperationName } from "../../core/app/client.js"
import { type Remedy, Warning } from "../../core/kernel/errors.js"

/** Each operation as it is typed. `<field>` takes that field of the input; the other fields become options. */
export const usages: Readonly<Record<OperationName, string>> = {
  list: "list",
  show: "show <name>",
  showFile: "show <name>",
  create: "new <name>",
  edit: "edit <name> <path>",
  copy: "copy <name> <to>",
  export: "export <name>",
  enable: "enable <name>",
  disable: "disable <name>",
  remove: "remove <name>",
  enableMany: "enable <names>",
  disableMany: "disable <names>",
  removeMany: "remove <names>",
  setAdd: "set add <set> <names>",
  setRemove: "set remove <set> <names>",
  setList: "set list",
  validate: "validate <path>",
  inspect: "inspect <source> <name>",
  add: "add <source>",
  pluginUpgrade: "plugin upgrade <id>",
  pluginList: "plugin list",
  pluginShow: "plugin show <id>",
  pluginEnable: "plugin enable <id>",
  pluginDisable: "plugin disable <id>",
  pluginRemove: "plugin remove <id>",
  pluginFeatured: "plugin featured",
  presetList: "preset list",
  presetShow: "preset show <id>",
  presetCopy: "preset copy <id> <to>",
  presetEdit: "preset edit <id>",
  presetRemove: "preset remove <id>",
  index: "index",
  search: "search <query>",
  find: "find <query>",
  sourceAdd: "source add <source>",
  sourceRemove: "source remove <source>",
  sourceList: "source list",
  sourceRefresh: "source refresh",
  testPrompts: "test",
  loadable: "index",
  suggest: "suggest <url>",
  readFile: "show <name>",
  commands: "commands",
  commandShow: "commands",
  command: "command <line>",
  siteAdd: "site add <pattern> <prompt>",
  siteList: "site list",
  siteRemove: "site remove <pattern>",
  siteCopy: "site copy <pattern> <to>",
  promptServerAdd: "prompt-server add <name>",
  promptServerList: "prompt-server list",
  promptServerRemove: "prompt-server remove <name>",
  load: "load <name>",
  threadList: "thread list",
  threadShow: "thread show <thread>",
  threadFork: "thread fork <thread> <to>",
  threadReset: "thread reset <thread>",
  stats: "stats",
  recordUse: "stats --scan",
  sync: "sync <url>",
  syncStatus: "sync --status",
  syncState: "sync --status",
  syncForget: "sync --forget",
  folderStats: "stats",
  disableUnused: "stats",
  log: "log <name>",
  diff: "diff <name> <from> <to>",
  undo: "undo <position>",
  restore: "restore <name>",
  purge: "purge <name>",
  verify: "verify",
  rebuild: "rebuild",
  backup: "backup",
  restoreBackup: "restore-backup <file>",
  reviewList: "review list",
  reviewShow: "review show <id>",
  reviewApprove: "review approve <id>",
  reviewReject: "review reject <id>",
  createToken: "token create <name>",
  listTokens: "token list",
  revokeToken: "token revoke <token>",
  runnables: "runnables",
  invocable: "runnables",
  trust: "trust <id>",
  untrust: "untrust <id>",
  pinKey: "pin-key <namespace> <publicKey>",
  invoke: "invoke <skill>",
  chain: "chain <ids>",
  reload: "runnables",
  revoke: "revoke <name>",
  liftRevocation: "revoke <name> --lift",
  where: "where <name>",
  follow: "follow <url>",
  unfollow: "unfollow <url>",
  refreshTeams: "sync",
  teamHead: "sync",
  teamSnapshot: "sync",
  teamContent: "sync",
  teamReport: "sync",
  link: "link <names>",
  unlink: "unlink <names>",
  links: "status --global",
  repair: "link --global --force <names>",
  status: "status",
  agents: "agents",
  init: "init",
  install: "install",
  checkInstall: "install --check",
  report: "report",
  diffLock: "diff --lock <ref>",
  adopt: "adopt <names>",
  outdated: "outdated <names>",
  update: "update <names>",
  track: "track <source> <names>",
}

/** The fields whose options are not simply their names. */
const options: Readonly<Record<string, string>> = {
  agents: "agent",
  dirs: "dir",
  skills: "skill",
  plugins: "plugin",
  scopes: "scope",
  variables: "var",
  timeoutSeconds: "timeout",
  memoryMiB: "memory",
}

const kebab = (name: string) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)

/** A value as words that a shell passes on unchanged. One that the user must fill in is its name in capitals. */
const wordsOf = (field: string, value: unknown): ReadonlyArray<string> => {
  if (value === null && field === "variables") return ["KEY=VALUE"]
  if (value === null) return [(field === "to" ? "new" : kebab(field)).toUpperCase()]
  return [value ?? []].flat().map((one) => {
    const text = String(one)
    return /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`
  })
}

const optionsOf = (input: Remedy["input"]) =>
  Object.entries(input).flatMap(([field, value]) => {
    const [flag, words] = [`--${options[field] ?? kebab(field)}`, wordsOf(field, value)]
    if (typeof value === "boolean") return value ? [flag] : field === "whole" ? ["--no-whole"] : []
    return words.length === 0 ? [] : [flag, ...words]
  })

/** An operation and its input as a command line. A name that is no operation's is taken as a command's words. */
export const commandLineOf = (operation: string, input: Remedy["input"]): string => {
  const known: Readonly<Record<string, string>> = usages
  const rest = { ...input }
  const words = (known[operation] ?? operation).split(" ").flatMap((word) => {
    const field = /^<(.+)>$/.exec(word)?.[1]
    if (field === undefined) return [word]
    delete rest[field]
    return wordsOf(field, input[field])
  })
  return ["skillbook", ...words, ...optionsOf(rest)].join(" ")
}

/** A remedy as a sentence for someone at a terminal. */
export const remedySentence = ({ purpose, operation, input }: Remedy): string =>
  operation === undefined
    ? `To ${purpose}, use ${optionsOf(input).join(" ")}.`
    : `To ${purpose}, run "${commandLineOf(operation, input)}".`

/** A message, then its remedies, a line each. */
export const withRemedies = ({
  message,
  remedies = [],
}: {
  readonly message: string
  readonly remedies?: ReadonlyArray<Remedy> | undefined
}): string => [message, ...remedies.map(remedySentence)].join("\n")

/** What was logged, as text. A logged warning or error comes with its remedies. */
export const loggedText = (logged: unknown): string =>
  [logged]
    .flat()
    .map((part) => (Schema.is(Warning)(part) ? withRemedies(part) : String(part)))
    .join(" ")
