import { describe, expect, it } from "vitest"
import { hasGit } from "../support/needs.js"
import { newStory, telling } from "./story.js"

const STORIES = Number(process.env.SKILLBOOK_SYNC_STORIES ?? 2)
const MISHAPS = ["rejected", "rewound", "unparsable", "byHand", "squashed", "brokenSkill", "undone", "lostCache"]

// The same stories with kills are the fault "sync".
describe.runIf(hasGit())("three machines end equal and lose no edit", () => {
  it.each(Array.from({ length: STORIES }, (_, n) => n))(
    "story %i",
    async (n) => {
      const story = newStory(n)
      const edits = await telling(story, async () => {
        for (let round = 0; round < 12; round++) {
          for (let more = story.draw(4); more >= 0; more--) await story.edit()
          await story.sync()
          if (round % 3 === 2) await story.mishap(n < 2 ? MISHAPS[n * 4 + (round - 2) / 3] : undefined)
        }
        return story.settle()
      })
      expect(edits).toBeGreaterThan(0)
    },
    120_000,
  )
})
