import { readFileSync, statSync } from "node:fs"
import { join } from "node:path"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { Served } from "../../core/app/dev/served.js"
import { unlessAbsent } from "../agent-folders/attempt.js"
import { writeAtomically } from "../filesystem/write-atomically.js"
import { listSessions } from "./state.js"

const Stored = Schema.parseJson(Served)

const fileIn = (session: string) => join(session, "served.json")

export const writeServed = (session: string, served: Served): void =>
  writeAtomically(fileIn(session), Schema.encodeSync(Stored)(served))

/** A session of a build that writes another shape is passed over. */
export const readServed = (sessions: ReadonlyArray<string>): ReadonlyArray<Served> =>
  sessions.flatMap((session) =>
    Option.toArray(Schema.decodeUnknownOption(Stored)(unlessAbsent(() => readFileSync(fileIn(session), "utf8")))),
  )

/** Changes whenever what the sessions serve does. Empty while nothing is served. */
export const servedStamp = (home: string): string =>
  listSessions(home)
    .flatMap((session) => {
      const stats = unlessAbsent(() => statSync(fileIn(session)))
      return stats ? `${stats.ino} ${stats.mtimeMs}` : []
    })
    .join()
