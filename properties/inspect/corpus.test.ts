import { readdirSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { openLibrary } from "../support/library.js"
import { corpus, needs } from "../support/needs.js"

describe.runIf(needs("SKILLBOOK_CORPUS", corpus))("on the corpus", () => {
  it("is high on at most 3% of skills, and of skills and plugins together", { timeout: 120_000 }, async () => {
    const library = await openLibrary()
    const all = []
    for (const name of readdirSync(corpus).filter((name) => name.endsWith(".zip")))
      all.push(...(await library.inspect({ source: join(corpus, name) })).skills)
    const skills = all.filter(({ kind }) => kind === "skill")
    const high = (some) => some.filter(({ findings }) => findings.some(({ severity }) => severity === "high"))
    expect(skills.length).toBeGreaterThan(400)
    expect(high(skills).length / skills.length).toBeLessThanOrEqual(0.03)
    expect(high(all).length / all.length).toBeLessThanOrEqual(0.03)
    expect(high(all).map(({ name }) => name)).toEqual(expect.arrayContaining(["superpowers", "hookify"]))
  })
})
