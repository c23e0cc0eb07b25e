import { describe, expect, it } from "vitest"
import { newUser } from "../support/cli.js"
import { scratch, skillText } from "../support/scratch.js"
import { agentFor, hasAgents } from "./clients.js"

const uses = {
  "claude-code": () => ({
    turns: [{ name: "Skill", input: { skill: "field-notes" } }],
    args: ["--allowedTools", "Skill"],
  }),
  codex: () => ({
    turns: [
      { name: "exec", input: 'text(await tools.exec_command({ cmd: "cat ~/.agents/skills/field-notes/SKILL.md" }))' },
    ],
  }),
  "gemini-cli": () => ({ turns: [{ name: "activate_skill", input: { name: "field-notes" } }], args: ["--yolo"] }),
  opencode: () => ({ turns: [{ name: "skill", input: { name: "field-notes" } }] }),
}

describe.runIf(hasAgents())("a linked skill", () => {
  it.each(Object.keys(uses))("is offered to the model by %s, and reaches it when used", async (id) => {
    const user = newUser()
    await user.json(["add", scratch({ "SKILL.md": skillText("field-notes", "Mind the zebra.") }), "-g", "-a", id])
    const { received } = await agentFor(user, id).ask("Hello.", uses[id]())
    expect(received[0]).toContain("field-notes")
    expect(received[0]).not.toContain("Mind the zebra.")
    expect(received.at(-1)).toContain("Mind the zebra.")
  })
})
