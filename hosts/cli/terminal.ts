import { homedir } from "node:os"
import picocolors from "picocolors"

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it looks for.
const CONTROLS = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g

/** Text that cannot drive a terminal: line breaks and tabs stay, other controls become a visible mark. */
export const inert = (text: string): string => text.replaceAll("\r\n", "\n").replace(CONTROLS, "\ufffd")

const CONTROL = new RegExp(CONTROLS.source)

/** A loop, since it visits every string of every result. */
const hasControls = (data: unknown): boolean => {
  if (typeof data !== "object" || data === null) return typeof data === "string" && CONTROL.test(data)
  for (const value of Object.values(data)) if (hasControls(value)) return true
  return false
}

/** The same plain data with every string inert, so that whatever renders it may add colour freely. */
export const inertData = <A>(data: A): A =>
  hasControls(data)
    ? JSON.parse(JSON.stringify(data), (_, value) => (typeof value === "string" ? inert(value) : value))
    : data

/** JSON escapes the C0 controls by itself. This escapes the rest, which changes no value. */
export const inertJson = (data: unknown): string =>
  JSON.stringify(data ?? null, null, process.stdout.isTTY ? 2 : undefined).replace(
    CONTROLS,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
  )

const coloursFor = (stream: NodeJS.WriteStream) =>
  picocolors.createColors(stream.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== "dumb")

/** Colours for standard output, and for standard error. */
export const paint = coloursFor(process.stdout)
export const paintNotice = coloursFor(process.stderr)

/** A time as people read it, in their own zone. */
export const localTime = (iso: string): string => {
  const time = new Date(iso)
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ")
}

/** A path with `~` for the home folder. */
export const fromHome = (path: string): string => {
  const home = homedir()
  return path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path
}

/** A reader such as `head` may leave before the output ends. */
export const endWithReader = (): void =>
  void process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error
    process.exit()
  })

/** A command's result, on standard output. */
export const print = (text: string | undefined): void => {
  if (text) process.stdout.write(text.endsWith("\n") ? text : `${text}\n`)
}
