import assert from "node:assert/strict"
import { setTimeout } from "node:timers/promises"
import { audit } from "./audit.js"
import { chance } from "./chance.js"
import type { Place } from "./fault.js"
import { writersOn } from "./writers.js"

/** A short run goes on by this many kills at most, until one has landed in a commit. */
const SPARE_KILLS = 40

/** Two writers run at a time, so after a kill one keeps the library open and a new one recovers it. */
export const killWriters = (place: Place) => (size: number) =>
  place(async (store) => {
    const writers = await writersOn(store)
    let [kills, inCommit] = [0, 0]

    const killOne = async (n: number) => {
      const writer = writers.start()
      await writer.next("acknowledged")
      // Most of a writer's time goes on preparing changes, so every other kill is aimed at a commit.
      if (n % 2 === 0) for (let skip = chance(3, "commit", n); skip >= 0; skip--) await writer.next("committing")
      const delay = chance(n % 2 === 0 ? 3 : 60, "delay", n)
      if (delay > 0) await setTimeout(delay)
      writer.kill("SIGKILL")
      const [, signal] = await writer.ended
      assert.equal(signal, "SIGKILL", `A writer ended by itself: ${writer.reports.at(-1)?.message}`)
      if (writer.reports.at(-1)?.kind === "committing") inCommit++
    }
    const keepKilling = async () => {
      while (kills < size + (inCommit === 0 ? SPARE_KILLS : 0)) await killOne(kills++)
    }

    await Promise.all([keepKilling(), keepKilling()]).finally(writers.killAll)
    assert.ok(inCommit > 0, "No kill landed inside a commit")
    assert.deepEqual(writers.reports("failed"), [])
    await writers.start({ rounds: 1 }).succeeded()
    return { kills, "inside a commit": inCommit, ...(await audit(store, writers.acknowledged(), kills)) }
  })
