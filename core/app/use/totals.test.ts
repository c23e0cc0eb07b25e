import { expect, it } from "vitest"
import { openLibrary } from "../../../properties/support/library.js"
import { skillText } from "../../../properties/support/scratch.js"
import { USES } from "../../conversation/use/usage.js"
import { SkillInvoked } from "../../runnable/events.js"
import { USE_TYPES } from "./stored-totals.js"

it("names every event that is a use", () => expect(USE_TYPES).toEqual([...USES, SkillInvoked].map(({ type }) => type)))

it("counts each use once, however reads come between, and as a rebuild does", async () => {
  const book = await openLibrary()
  await book.create({ text: skillText("notes") })
  for (let loads = 1; loads <= 4; loads++) {
    await book.load({ name: "notes", thread: `thread-${loads}` })
    if (loads === 2) continue
    const both = await Promise.all([book.stats(), book.stats()])
    expect(both).toMatchObject(Array(2).fill({ skills: [{ loads }] }))
  }
  const before = await book.stats()
  await book.rebuild()
  expect(await book.stats()).toEqual(before)
})
