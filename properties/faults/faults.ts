import { crowdWriters } from "./crowd.js"
import { damageFile } from "./damage.js"
import type { Fault } from "./fault.js"
import { fillDisk } from "./full-disk.js"
import { killWriters } from "./kill.js"
import { killFolderWrites } from "./kill-folders.js"
import { killSyncs } from "./kill-sync.js"
import { inPostgres, inSqlite } from "./places.js"
import { raceLoads } from "./race.js"
import { restartPostgres } from "./restart.js"

export const faults: Record<string, Fault> = {
  "kill-sqlite": { unit: "kills", fullSize: 200, run: killWriters(inSqlite) },
  "kill-postgres": { unit: "kills", fullSize: 200, needsPostgres: true, run: killWriters(inPostgres) },
  "kill-folders": { unit: "kills", fullSize: 200, run: killFolderWrites },
  "kill-sync": { unit: "kills", fullSize: 200, run: killSyncs },
  "restart-postgres": { unit: "restarts", fullSize: 10, needsPostgres: true, run: restartPostgres },
  "full-disk": { unit: "fillings", fullSize: 20, run: fillDisk },
  "damaged-file": { unit: "copies", fullSize: 1000, run: damageFile },
  "crowd-sqlite": { unit: "changes each", fullSize: 100, run: crowdWriters(inSqlite) },
  "crowd-postgres": { unit: "changes each", fullSize: 100, needsPostgres: true, run: crowdWriters(inPostgres) },
  "race-sqlite": { unit: "loads", fullSize: 10_000, run: raceLoads(inSqlite) },
  "race-postgres": { unit: "loads", fullSize: 10_000, needsPostgres: true, run: raceLoads(inPostgres) },
}
