import { closeSync, fchmodSync, fsyncSync, linkSync, openSync, rmSync, statSync, writeFileSync } from "node:fs"
import { rename } from "./rename.js"

export interface WriteOptions {
  /** The mode of a new file. A file that exists keeps its own. */
  readonly mode?: number
  /** Gives the file `mode` even if it exists. For files that must be private. */
  readonly forceMode?: boolean
  /** Fails with EEXIST instead of replacing a file. */
  readonly exclusive?: boolean
  /** Where to write first. A caller that holds a lock can fix the name, so the next write removes what a kill left. */
  readonly partial?: string
}

/** A file that is written in pieces and takes its name only on `finish`. Always call `close`, which removes an unfinished one. */
export const openAtomically = (path: string, options: WriteOptions = {}) => {
  const { partial = `${path}.${process.pid}-${Math.random().toString(36).slice(2)}.skillbook-partial` } = options
  const oldMode = options.forceMode ? undefined : statSync(path, { throwIfNoEntry: false })?.mode
  rmSync(partial, { force: true })
  const file = openSync(partial, "wx", oldMode ?? options.mode ?? 0o666)
  let isOpen = true
  const closeFile = () => {
    if (isOpen) closeSync(file)
    isOpen = false
  }
  return {
    write: (content: string | Uint8Array) => writeFileSync(file, content),
    finish: () => {
      // The umask applies to a new file, but must not change the mode of one that is replaced.
      if (oldMode !== undefined) fchmodSync(file, oldMode)
      fsyncSync(file)
      closeFile()
      if (options.exclusive) linkSync(partial, path)
      else rename(partial, path)
    },
    close: () => {
      closeFile()
      rmSync(partial, { force: true })
    },
  }
}

/** Writes a file whole or not at all: a reader gets the old content or the new. Its folder must exist. */
export const writeAtomically = (path: string, content: string | Uint8Array, options?: WriteOptions): void => {
  const file = openAtomically(path, options)
  try {
    file.write(content)
    file.finish()
  } finally {
    file.close()
  }
}
