import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { newUser } from "../support/cli.js"
import { write } from "../support/folders.js"
import { needs } from "../support/needs.js"
import { newKit } from "../support/plugin-kit.js"
import { agentFor, hasAgents } from "./clients.js"

const corpus = process.env.SKILLBOOK_CORPUS
const wiring = ["The hook ran.", "count_herds", "Scouts the savanna"]

describe.runIf(hasAgents())("a linked plugin", () => {
  it("gives Claude Code its names, root, shared files, commands and, if whole, its wiring", async () => {
    const user = newUser()
    await user.json(["add", newKit(), "--whole", "-g", "-a", "claude-code"])
    const home = join(user.home, ".claude/skills/kit")
    const { received } = await agentFor(user, "claude-code").ask("/kit:greet Ada", {
      turns: [
        { name: "Skill", input: { skill: "kit:brief" } },
        { name: "Read", input: { file_path: `${home}/skills/brief/../../CONNECTORS.md` } },
      ],
      args: ["--allowedTools", "Skill", "Read"],
    })
    expect(received[0]).toContain('Say "ahoy" to Ada.')
    for (const text of [...wiring, "Mind the zebra.", `Read ${home}/guide/style.md`, "Connect by pigeon."])
      expect(received.at(-1)).toContain(text)
  })

  it.runIf(needs("SKILLBOOK_CORPUS", corpus))("gives Claude Code no wiring unasked, in a trusted project", async () => {
    const user = newUser()
    await user.json(["add", join(corpus, "superpowers.zip"), "--scripts", "keep", "-y", "-a", "claude-code"])
    await user.json(["add", newKit(), "-y", "-a", "claude-code"])
    await user.json(["unlink", "kit:recap"])
    write(
      user.home,
      ".claude/.claude.json",
      JSON.stringify({ projects: { [user.cwd]: { hasTrustDialogAccepted: true } } }),
    )
    const { received } = await agentFor(user, "claude-code").ask("Hello.", {
      turns: [{ name: "Skill", input: { skill: "superpowers:writing-plans" } }],
      args: ["--allowedTools", "Skill"],
    })
    expect(received[0]).toContain("kit:brief")
    expect(received.at(-1)).toContain("# Writing Plans")
    for (const text of [...wiring, "kit:recap", "You have superpowers", "Unknown skill"])
      expect(received.at(-1)).not.toContain(text)
  })

  it("gives Codex namespaced skills, in a folder of its own or one that it shares", async () => {
    const user = newUser()
    await user.json(["add", newKit(), "--whole", "-g", "-a", "codex"])
    const other = newKit({ ".claude-plugin/plugin.json": '{"name": "other"}' })
    await user.json(["add", other, "--on-conflict", "rename", "-a", "codex", "cursor"])
    const cmd = "cd ~/.agents/skills/kit/skills/brief && cat SKILL.md ../../CONNECTORS.md"
    const { received } = await agentFor(user, "codex").ask("Hello.", {
      turns: [{ name: "exec", input: `text(await tools.exec_command({ cmd: "${cmd}" }))` }],
    })
    for (const name of ["kit:brief", "kit:recap", "other:other-brief"]) expect(received[0]).toContain(name)
    for (const text of ["Read ../../guide/style.md", "Connect by pigeon."]) expect(received.at(-1)).toContain(text)
    for (const text of wiring) expect(received.at(-1)).not.toContain(text)
  })

  it("gives Gemini CLI an extension with its commands, shared files and wiring", async () => {
    const user = newUser()
    const gemini = agentFor(user, "gemini-cli")
    await user.json(["add", newKit(), "-g", "-a", "gemini-cli"])
    // Without a terminal, a hook's text is put before the prompt, which is then no command.
    const [plain] = (await gemini.ask("/kit:greet Ada")).received
    expect(plain).toContain('Say "ahoy" to Ada.')
    for (const text of wiring) expect(plain).not.toContain(text)

    await user.json(["plugin", "upgrade", "kit", "--whole"])
    const file_path = join(user.home, ".gemini/extensions/kit/skills/brief/plugin-files/CONNECTORS.md")
    const { received } = await gemini.ask("Hello.", {
      turns: [
        { name: "activate_skill", input: { name: "brief" } },
        { name: "read_file", input: { file_path } },
      ],
      args: ["--yolo"],
    })
    for (const text of [...wiring, "(plugin-files/CONNECTORS.md)", "Connect by pigeon."])
      expect(received.at(-1)).toContain(text)
  })

  it("gives opencode skills that hold their shared files", async () => {
    const user = newUser()
    await user.json(["add", newKit(), "-a", "opencode"])
    const filePath = join(user.cwd, ".agents/skills/brief/plugin-files/CONNECTORS.md")
    const { received } = await agentFor(user, "opencode").ask("Hello.", {
      turns: [
        { name: "skill", input: { name: "brief" } },
        { name: "read", input: { filePath } },
      ],
    })
    for (const text of ["(plugin-files/CONNECTORS.md)", "plugin-files/guide/style.md", "Connect by pigeon."])
      expect(received.at(-1)).toContain(text)
  })
})
