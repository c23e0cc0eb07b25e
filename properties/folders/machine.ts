import { createHash } from "node:crypto"
import { rmSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { newComputer } from "../../adapters/agent-folders/computer.fixture.js"
import { sqliteStore } from "../../adapters/sqlite/store.js"
import { readBlobs } from "../../core/ledger/library.js"
import { newUser } from "../support/cli.js"
import { snapshot, write } from "../support/folders.js"
import { scratch, skillText } from "../support/scratch.js"

/** One home, project and SQLite library, reached both in this process and by the built command line. */
export const newMachine = () => {
  const user = newUser()
  const places = { home: user.home, project: user.cwd }
  const library = join(user.home, ".skillbook/library.sqlite")
  const computer = newComputer(sqliteStore(library), places)
  return {
    ...computer,
    cli: user.run,
    folders: () => ({ home: snapshot(places.home), project: snapshot(places.project) }),
    /** Gives whether the process was killed before it ended. */
    kill: async (args: ReadonlyArray<string>, at: number, on = "") => {
      const preload = `--require ${JSON.stringify(join(import.meta.dirname, "kill-at.cjs"))}`
      return (await user.run(args, { env: { NODE_OPTIONS: preload, KILL_AT: `${at}`, KILL_ON: on } })).status === null
    },
    /** Loses the library, and fills a new one from a backup. */
    restore: async ({ bytes }) => {
      for (const suffix of ["", "-wal", "-shm"]) rmSync(library + suffix, { force: true })
      await computer.must("restoreBackup", { bytes })
    },
    /** Another library on the same computer, filled from a backup. */
    trialCopy: async ({ bytes }) => {
      const copy = newComputer(sqliteStore(join(scratch(), "trial.sqlite")), places)
      await copy.must("restoreBackup", { bytes })
      return copy
    },
  }
}

/** Upstream changes the end of each file, and the user its start, so that their changes merge. */
export const publish = (source, name, version) => {
  write(source, `${name}/SKILL.md`, skillText(name, `start\n\nmiddle\n\nversion ${version}`))
  write(source, `${name}/a.md`, `start\n\nmiddle\n\n${name} ${version}`)
}

export const holds = async (library, text) => {
  const digest = `sha256:${createHash("sha256").update(text).digest("hex")}`
  return (await Effect.runPromise(library.provided(readBlobs([digest])))).size > 0
}

export const skillFiles = ({ home, project }) =>
  Object.entries({ home, project }).flatMap(([root, files]) =>
    Object.entries(files)
      .filter(([path]) => /^\.(?:claude|agents)\//.test(path) && !path.includes(".skillbook-partial"))
      .map(([path, text]) => [`${root}/${path}`, text]),
  )
