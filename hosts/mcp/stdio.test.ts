import { createHash } from "node:crypto"
import { rmSync } from "node:fs"
import { join } from "node:path"
import { beforeAll, describe, expect, it } from "vitest"
import { bin, newUser, onServer } from "../../properties/support/cli.js"
import { newKit } from "../../properties/support/plugin-kit.js"
import { scratch, skillText } from "../../properties/support/scratch.js"
import { allSkills, protocols, startMcp } from "./client.fixture.js"

const post = `panelot:
  command: /announce
  variables:
    - { key: tone, label: Tone, type: select, options: [lively, formal], default: lively, required: true }
    - { key: day, type: date, required: true }
`
const png = Uint8Array.from([0x89, 0x50, 0x4e, 0x47, 0xff, 0x00])
const skills = {
  "notes/SKILL.md": skillText("notes", "Steps of notes.", "version: 1.0\n"),
  "notes/references/说明 #1.md": "\ufeffStyle\r\n",
  "notes/logo.png": png,
  "unnamed/skill.md": "---\ndescription: Has no name.\n---\nSteps for $ARGUMENTS.\n",
  "colon/SKILL.md": "---\nname: colon\ndescription: Use when: asked\n---\nSteps of colon.\n",
  "post/SKILL.md": skillText("post", "Be {{tone}} on {{day}}.", post),
  "manual/SKILL.md": skillText("manual", "Steps of manual.", "disable-model-invocation: true\n"),
  "shop/SKILL.md": skillText(
    "shop",
    "Steps of shop.",
    "panelot: { sites: ['*.example.com'] }\nuser-invocable: false\n",
  ),
}

// The protocol is between the client and this process, so one is enough with a server behind it.
describe.each(protocols.slice(onServer() ? 1 : 0))("skillbook mcp on %s", (protocol) => {
  const user = newUser()
  beforeAll(() => user.json(["add", scratch(skills), "--all"]))

  it("shows the index, and finds and reads what it lists", async () => {
    const { client, call, text } = await startMcp(user, protocol)
    expect(client.getNegotiatedProtocolVersion()).toBe(protocol)
    const { tools } = await client.listTools()
    expect(tools.map(({ name }) => name)).toEqual(["load_skill", "list_skills", "search_skills", "read_skill_file"])
    expect(tools[0]).toMatchObject({
      description: expect.stringContaining("\n- notes: Does notes work.\n"),
      annotations: { readOnlyHint: true },
      inputSchema: { required: ["name"], properties: { reload: { type: "boolean" } } },
    })
    expect(await text("list_skills", { url: null })).not.toMatch(/manual|shop/)
    expect(await text("list_skills", { url: "https://www.example.com/" })).toContain("- shop:")
    expect(await text("search_skills", { query: "note" })).toMatch(/^- notes: /)
    expect(await text("read_skill_file", { name: "notes", path: "references/说明 #1.md" })).toContain("Style")
    expect((await call("read_skill_file", { name: "notes", path: "logo.png" })).content).toEqual([
      { type: "image", mimeType: "image/png", data: Buffer.from(png).toString("base64") },
    ])

    for (const [tool, given, cause] of [
      ["load_skill", { name: "ntoes" }, /notes/],
      ["load_skill", { name: "manual" }, /manual/],
      ["load_skill", {}, /name/],
      ["load_skill", { name: "notes", reload: "yes" }, /reload/],
      ["read_skill_file", { name: "notes", path: "../post/SKILL.md" }, /post/],
    ]) {
      expect(await call(tool, given)).toMatchObject({
        isError: true,
        content: [{ text: expect.stringMatching(cause) }],
      })
    }
    await expect(call("constructor")).rejects.toMatchObject({ code: -32602 })
  })

  it("loads a skill once in a thread, across a restart", async () => {
    const first = await startMcp(user, protocol)
    const loaded = await first.text("load_skill", { name: "notes" })
    expect(loaded).toMatch(/Steps of notes.*logo\.png/s)
    const [, thread] = /^Thread id: (\S+)/.exec(loaded)
    expect(await first.text("load_skill", { name: "notes" })).toContain("Steps of notes")
    await first.client.close()

    const { text } = await startMcp(user, protocol)
    const again = await text("load_skill", { name: "notes", thread })
    expect(again).toMatch(/already loaded.*reload/is)
    expect(again).not.toContain("Steps of notes")
    expect(await text("load_skill", { name: "notes", thread: "other" })).toContain("Steps of notes")
    expect(await text("load_skill", { name: "notes", thread, reload: true })).toContain("Steps of notes")
    const loads = await user.json(["log", "--thread", thread, "--type", "SkillLoadedInThread"])
    expect(loads.map(({ actor }) => actor.host)).toEqual(Array(2).fill(onServer() ? "http" : "mcp"))
  })

  it("takes the thread from the client, then the argument, then --thread", async () => {
    const { text } = await startMcp(user, protocol, ["--thread", "flag"])
    const load = (thread, meta) => text("load_skill", { name: "colon", thread }, meta)
    const first = [
      await load("argument", { threadId: "codex" }),
      await load("argument", { "vscode.conversationId": "vscode" }),
      await load("argument"),
      await load(""),
    ]
    for (const answer of first) expect(answer).toContain("Steps of colon")
    for (const thread of ["codex", "vscode", "argument", "flag"]) expect(await load(thread)).toMatch(/already loaded/i)
  })

  it("gives a skill again in a new window, across a restart", async () => {
    const loads = async (...wanted) => {
      const { client, text } = await startMcp(user, protocol)
      const given = []
      for (const [name, window] of wanted) {
        const answer = await text("load_skill", { name }, { threadId: "long", windowId: `long:${window}` })
        given.push(answer.includes(`Steps of ${name}`))
      }
      await client.close()
      return given
    }
    expect(await loads(["notes", 0], ["colon", 0], ["notes", 0])).toEqual([true, true, false])
    expect(await loads(["notes", 0], ["notes", 1], ["notes", 1])).toEqual([false, true, false])
    expect(await loads(["colon", 1], ["notes", 1], ["notes", 2])).toEqual([true, false, true])
    expect(await user.json(["log", "--thread", "long", "--type", "ThreadReset"])).toHaveLength(2)
  })

  it.skipIf(onServer())("offers an agent no skill that is in its folders, and still loads it", async () => {
    const linked = newUser()
    await linked.json(["add", scratch(skills), "--all"])
    await linked.json(["link", "notes", "-g", "-a", "claude-code"])
    await linked.json(["link", "post", "-a", "claude-code"])
    const offered = async ({ client, text }) =>
      [
        (await client.listTools()).tools[0].description,
        await text("list_skills"),
        await text("search_skills", { query: "notes post colon" }),
        (await client.listPrompts()).prompts.map(({ description }) => description).join(),
        (await client.listResources()).resources.map(({ description }) => description).join(),
      ].map((list) => ["notes", "post"].filter((name) => list.includes(`Does ${name} work.`)).join())
    const claude = await startMcp(linked, protocol, [], "claude-code")
    expect(await offered(claude)).toEqual(Array(5).fill(""))
    expect(await claude.text("load_skill", { name: "notes" })).toContain("Steps of notes")
    expect(await offered(await startMcp(linked, protocol, [], "codex-mcp-client"))).toEqual(Array(5).fill("notes,post"))
    rmSync(join(linked.home, ".claude/skills/notes"), { recursive: true })
    expect(await offered(claude)).toEqual(Array(5).fill("notes"))
  })

  it.skipIf(onServer())("offers the parts of a linked plugin only to an agent that does not find them", async () => {
    const linked = newUser()
    await linked.json(["add", newKit(), "-g", "-a", "claude-code", "codex"])
    const offeredTo = async (agent) => {
      const { client } = await startMcp(linked, protocol, [], agent)
      return (await client.listPrompts()).prompts.map(({ name }) => name).sort()
    }
    expect(await offeredTo("claude-code")).toEqual([])
    expect(await offeredTo("codex-mcp-client")).toEqual(["greet"])
    expect(await offeredTo("gemini-cli-mcp-client")).toEqual(["brief", "greet", "recap"])
    await linked.json(["link", "kit", "-g", "-a", "gemini-cli"])
    expect(await offeredTo("gemini-cli-mcp-client")).toEqual([])
  })

  it("serves slash commands as prompts", async () => {
    const { client, text } = await startMcp(user, protocol)
    const { prompts } = await client.listPrompts()
    expect(prompts.map(({ name }) => name).sort()).toEqual(["announce", "colon", "manual", "notes", "unnamed"])
    expect(prompts.find(({ name }) => name === "announce").arguments).toEqual([
      { name: "tone", description: "Tone (lively | formal; default lively)", required: false },
      { name: "day", description: "day (YYYY-MM-DD)", required: true },
    ])
    const get = async (name, given, _meta) =>
      (await client.getPrompt({ name, arguments: given, _meta })).messages[0].content.text
    expect(await get("announce", { day: "2026-01-31" }, { threadId: "prompted" })).toContain("Be lively on 2026-01-31.")
    expect(await text("load_skill", { name: "post", thread: "prompted" })).toMatch(/already loaded/i)
    expect(await get("unnamed", { arguments: "v2 beta" })).toContain("Steps for v2 beta.")
    await expect(get("announce", { day: "soon" })).rejects.toMatchObject({
      code: -32602,
      message: expect.stringMatching(
        /"day" that must be a date .* not "soon"\. The user can ask again, and give values\.$/,
      ),
    })
    await expect(get("notes extra")).rejects.toMatchObject({ code: -32602 })
    const ref = { type: "ref/prompt", name: "announce" }
    expect((await client.complete({ ref, argument: { name: "tone", value: "f" } })).completion.values).toEqual([
      "formal",
    ])
  })

  it("serves the Skills extension in a form that the client verifies", async () => {
    const { client } = await startMcp(user, protocol)
    const { extension, skills: listed } = await allSkills(client)
    expect(listed.map(({ uri }) => uri)).toEqual(["notes", "post", "unnamed"].map((name) => `skill://${name}/SKILL.md`))
    expect(listed[0].resources).toContainEqual({
      uri: "skill://notes/logo.png",
      digest: `sha256:${createHash("sha256").update(png).digest("hex")}`,
      size: png.length,
    })
    for (const skill of listed) for (const { uri } of skill.resources) await extension.read(skill, uri)
    expect((await extension.get("skill://shop/SKILL.md")).skill.frontmatter.name).toBe("shop")
    expect((await client.readResource({ uri: "skill://colon/SKILL.md" })).contents[0].text).toBe(
      skills["colon/SKILL.md"],
    )
    for (const uri of ["skill://manual/SKILL.md", "skill://notes/absent.md", "skill://notes/%ff"]) {
      await expect(extension.get(uri)).rejects.toMatchObject({ code: -32602 })
      await expect(client.readResource({ uri })).rejects.toThrow(/not found/i)
    }
  })

  it("follows another process's change, and tells the client", async () => {
    const { client, changed, call, text } = await startMcp(user, protocol)
    await user.json(["disable", "notes"])
    expect(await text("list_skills")).not.toContain("- notes:")
    expect((await call("load_skill", { name: "notes" })).isError).toBe(true)
    await expect(client.readResource({ uri: "skill://notes/SKILL.md" })).rejects.toThrow(/not found/i)
    await expect.poll(() => [...changed].sort(), { timeout: 20_000 }).toEqual(["prompts", "resources", "tools"])
  })
})

it("ends quietly when its client leaves", async () => {
  expect(await newUser().run(["mcp"], { input: "" })).toEqual({ status: 0, stdout: "", stderr: "" })
})

it("takes plugin:name for a prompt, with the rest of the line", async () => {
  const user = newUser()
  const plugin = { ".claude-plugin/plugin.json": '{"name": "kit"}', "commands/ship.md": "Ship $ARGUMENTS." }
  await user.json(["add", scratch(plugin)])
  const { client } = await startMcp(user, "2026-07-28")
  const { messages } = await client.getPrompt({ name: "kit:ship", arguments: { arguments: "v2" } })
  expect(messages[0].content.text.trim()).toBe("Ship v2.")
})

it.skipIf(onServer())("passes on a prompt server's prompts as untrusted, even if that server points back", async () => {
  const [near, far] = [newUser(), newUser()]
  const serve = (user) => [process.execPath, bin, "mcp", "--store", join(user.env.SKILLBOOK_HOME, "library.sqlite")]
  await far.json(["add", scratch({ "SKILL.md": skillText("notes") })])
  await near.json(["prompt-server", "add", "far", "--timeout", "60", "--", ...serve(far)])
  await far.json(["prompt-server", "add", "near", "--timeout", "60", "--", ...serve(near)])
  const { client } = await startMcp(near, "2026-07-28")
  expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(["far:notes"])
  const { messages } = await client.getPrompt({ name: "far:notes" })
  expect(messages[0].content.text).toMatch(/<untrusted-.*Steps of notes/s)
})
