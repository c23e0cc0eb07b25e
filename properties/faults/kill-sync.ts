import { newStory, telling } from "../sync/story.js"

/** Each story is checked and then left, so that a round costs the same however long the run is. */
const KILLS_IN_STORY = 25

/** Three machines edit and sync, and the real command is killed at any of its steps. */
export const killSyncs = async (size: number) => {
  const steps = new Map<string, number>()
  let [kills, edits] = [0, 0]
  for (let n = 0; kills < size; n++) {
    const story = newStory(`kills ${n}`, { onDisk: true })
    edits += await telling(story, async () => {
      for (let first = 0; first < 3; first++) await story.edit()
      while (story.kills.length < Math.min(KILLS_IN_STORY, size - kills)) {
        await story.edit()
        await story.kill()
        if (story.draw(3) === 0) await story.sync()
        if (story.draw(12) === 0) await story.mishap()
      }
      return story.settle()
    })
    kills += story.kills.length
    for (const step of story.kills) steps.set(step, (steps.get(step) ?? 0) + 1)
  }
  return {
    kills,
    edits,
    at: Array.from(steps, ([step, times]) => `${step} ${times}`)
      .sort()
      .join(", "),
  }
}
