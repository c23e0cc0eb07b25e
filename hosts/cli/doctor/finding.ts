export interface Finding {
  /** A `warning` works, less well than it could. `off` is something optional that is not in use. */
  readonly status: "ok" | "off" | "warning" | "failed"
  readonly message: string
  /** The command that fixes it, or turns it on. */
  readonly fix?: string
}

export const ok = (message: string): Finding => ({ status: "ok", message })
export const off = (message: string, fix?: string): Finding => ({ status: "off", message, ...(fix && { fix }) })
export const warning = (message: string, fix: string): Finding => ({ status: "warning", message, fix })
export const failed = (message: string, fix?: string): Finding => ({ status: "failed", message, ...(fix && { fix }) })

/** A word as a shell needs it, so that a fix can be pasted. */
export const quoted = (word: string): string =>
  /^[\w@:./+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`

export const installCommand = (name: string): string => {
  if (process.platform === "darwin") return `brew install ${name}`
  return process.platform === "win32" ? `winget install ${name}` : `sudo apt install ${name}`
}
