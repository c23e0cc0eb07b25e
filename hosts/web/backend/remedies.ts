// Turns a refusal's remedies into what the app can do about it. A remedy that it cannot carry out is not shown.
import type { Remedy } from "../../../core/kernel/errors.js"
import { href } from "../shell/route.js"
import { common } from "../ui/text.js"
import { toast } from "../ui/toast.js"
import { change, retryWithInput } from "./library.js"
import { codeOf, explain, isRefusal, type Refusal } from "./refusal.js"
import { remedyWords, words } from "./text.js"

export interface Action {
  readonly label: string
  readonly run: () => Promise<unknown>
}

/** Undefined in a page that has none of the app's screens, such as the extension's side panel. */
let showScreen: ((target: string) => void) | undefined

export const offerScreens = (show: (target: string) => void) => {
  showScreen = show
}

type Key = keyof ReturnType<typeof remedyWords>
type Subject = { readonly name: string; readonly id: string }

/** Changes that need no more input and can be undone. */
const changes: Partial<Record<Key, (subject: Subject) => Promise<unknown>>> = {
  enable: ({ name }) => change("enable", { name }),
  disable: ({ name }) => change("disable", { name }),
  pluginEnable: ({ id }) => change("pluginEnable", { id }),
  pluginDisable: ({ id }) => change("pluginDisable", { id }),
  rebuild: () => change("rebuild", {}),
}

/** The screen that shows an operation's answer, or has its form or confirmation. */
const screens: Partial<Record<Key, (subject: Subject) => string>> = {
  list: () => href(["skills"]),
  show: ({ name }) => href(["skills", name]),
  copy: ({ name }) => href(["skills", name]),
  log: ({ name }) => href(["history"], name ? { name } : {}),
  diff: ({ name }) => href(["history"], name ? { name } : {}),
  restore: ({ name }) => href(["history"], name ? { name } : {}),
  undo: () => href(["history"]),
  pluginList: () => href(["plugins"]),
  pluginShow: ({ id }) => href(["plugins", id]),
  pluginRemove: ({ id }) => href(["plugins", id]),
  presetList: () => href(["presets"]),
  presetCopy: () => href(["presets"]),
  siteList: () => href(["sites"]),
  threadList: () => href(["threads"]),
  adopt: () => href(["agents"], { folders: "" }),
  reviewShow: ({ id }) => href(["review", id]),
  runnables: () => href(["run"]),
  trust: ({ id }) => href(["run", id]),
}

const isKey = (key: string): key is Key => Object.hasOwn(remedyWords(), key)
const textIn = (value: unknown) => (typeof value === "string" ? value : "")

/** The same request again is named by its input: "scripts=keep". */
const keyOf = ({ operation, input }: Remedy) =>
  operation ??
  Object.entries(input)
    .map((entry) => entry.join("="))
    .join()

const runnerOf = (key: Key, { operation, input }: Remedy, cause: Error, retry?: () => Promise<unknown>) => {
  if (operation === undefined) return retry && retryWithInput(cause, input, retry)
  const subject = { name: textIn(input.name), id: textIn(input.id) }
  const [makeChange, screen] = [changes[key], screens[key]?.(subject)]
  if (makeChange && !Object.values(input).includes(null)) {
    return async () => {
      await makeChange(subject)
      toast({ text: words().done })
    }
  }
  if (!screen || !showScreen || screen === (location.hash || href(["skills"]))) return undefined
  return async () => showScreen?.(screen)
}

/** Trouble that may be gone a moment later. */
const passing: ReadonlyArray<Refusal["code"]> = ["busy", "network", "rate-limited", "timeout"]

/** `retry` repeats what the user did, so that its screen goes on as it would have. */
export const actionsFor = (cause: unknown, retry?: () => Promise<unknown>): ReadonlyArray<Action> => {
  if (!isRefusal(cause)) return []
  const remedies = (cause.remedies ?? []).flatMap((remedy) => {
    const key = keyOf(remedy)
    if (!isKey(key)) return []
    const run = runnerOf(key, remedy, cause, retry)
    return run ? [{ label: remedyWords()[key], run }] : []
  })
  return retry && passing.includes(cause.code) ? [...remedies, { label: common().tryAgain, run: retry }] : remedies
}

/** A failure as a toast, which has room for one remedy. */
export const toastFailure = (cause: unknown, retry?: () => Promise<unknown>) =>
  toast({ ...explain(cause), failed: codeOf(cause) !== "proposed", action: actionsFor(cause, retry)[0] })
