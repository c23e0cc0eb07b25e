import { describe, expect, it } from "vitest"
import { openDatabase } from "../../adapters/sqlite/driver/open.js"
import { needs } from "../support/needs.js"
import { pgCtl } from "../support/own-postgres.js"
import { audit } from "./audit.js"
import { faults } from "./faults.js"
import { inSqlite } from "./places.js"
import { writersOn } from "./writers.js"

const tiny = { kills: 4, restarts: 1, fillings: 2, copies: 40, "changes each": 4, loads: 200 }

describe("the library holds under", () => {
  for (const [name, { unit, needsPostgres, run }] of Object.entries(faults)) {
    it.runIf(!needsPostgres || needs("pg_ctl", pgCtl))(name, async () => {
      const figures = await run(tiny[unit])
      expect(figures.events ?? figures.copies ?? figures.edits).toBeGreaterThan(0)
    })
  }
})

it("the audit notices a write that is lost, doubled, unasked for or half there", () =>
  inSqlite(async (store) => {
    const writers = await writersOn(store)
    await writers.start({ rounds: 1 }).succeeded()
    const told = writers.acknowledged()
    await expect(audit(store, [...told, ["add ghost"]])).rejects.toThrow("were lost")
    await expect(audit(store, [...told, told[1]])).rejects.toThrow("twice")
    await expect(audit(store, told.slice(1))).rejects.toThrow("not acknowledged")
    const figures = await audit(store, told)
    openDatabase(store).exec("DELETE FROM rows WHERE value LIKE '%writer-0-0-b%'").close()
    await expect(audit(store, told)).rejects.toThrow("found by verify")
    return figures
  }))
