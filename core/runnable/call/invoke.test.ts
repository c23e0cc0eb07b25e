import { existsSync, writeFileSync } from "node:fs"
import { delimiter, join } from "node:path"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { describe, expect, it } from "vitest"
import { memoryStore } from "../../../adapters/memory/store.js"
import { pathWithoutBubblewrap } from "../../../adapters/sandbox/sandbox.fixture.js"
import { scratch, skillText } from "../../../properties/support/scratch.js"
import { Failed } from "../../kernel/errors.js"
import { Store } from "../../ledger/store/port.js"
import { openRuntime, packageFiles } from "../runtime.fixture.js"

const failure = (code: string, message: RegExp, ...remedies: object[]) => ({
  success: false,
  error: { code, message: expect.stringMatching(message), ...(remedies.length > 0 && { remedies }) },
})

/** A program called `tool` that leaves a mark when it is started. */
const withTool = (version: string) => {
  const folder = scratch()
  writeFileSync(join(folder, "tool"), `#!/bin/sh\n: > ${folder}/started; echo tool ${version}`, { mode: 0o755 })
  return {
    library: openRuntime({ PATH: folder + delimiter + process.env.PATH }),
    started: () => existsSync(join(folder, "started")),
  }
}

describe("trust", () => {
  it("comes before anything runs, even a version probe", async () => {
    const { library, started } = withTool("2.0.0")
    const { warnings } = await library.put("acme/a", { requires: ["tool>=1"], capabilities: ["x"] })
    expect(warnings.map(({ code }) => code)).toEqual(["unsigned", "untrusted"])
    expect(await library.runnables()).toMatchObject([{ id: "acme/a", status: "untrusted", signed: false }])
    expect(await library.invoke({ skill: "acme/a" })).toMatchObject(failure("untrusted", /^Trust: /))
    expect(await library.invoke({ capability: "x" })).toMatchObject(failure("untrusted", /^Trust: /))
    await library.trust({ id: "acme/a", dryRun: true })
    await library.reload()
    expect(started()).toBe(false)
    expect(await library.trust({ id: "acme/a" })).toMatchObject({ status: "ready" })
    expect(started()).toBe(true)
  })

  it("is for one content", async () => {
    const library = openRuntime()
    const { digest } = await library.ready("acme/a", {}, "() => 'old'")
    await library.put("acme/a", {}, "() => 'new'")
    expect(await library.invoke({ skill: "acme/a" })).toMatchObject(
      failure("untrusted", /not trusted/, { operation: "trust", input: { id: "acme/a" } }),
    )
    expect(await library.trust({ id: "acme/a", digest })).toMatchObject({ code: "changed-meanwhile" })
    await library.trust({ id: "acme/a" })
    expect(await library.invoke({ skill: "acme/a" })).toMatchObject({ data: "new" })
    await library.untrust({ id: "acme/a" })
    expect(await library.invoke({ skill: "acme/a" })).toMatchObject({ success: false })
  })

  it("needs admin, as it lets code run", async () => {
    const library = openRuntime()
    await library.put("acme/a")
    expect(await library.withScopes(["write", "invoke"]).trust({ id: "acme/a" })).toMatchObject({ code: "forbidden" })
  })

  it("says what the fallback does not confine, and what it cannot run", async () => {
    const library = openRuntime({ PATH: pathWithoutBubblewrap() })
    expect((await library.ready("acme/a")).reach).toMatch(/bubblewrap is not installed.*network is NOT confined/)
    await library.add({ source: scratch({ ...packageFiles("acme/sh", { entry: "run" }), run: "#!/bin/sh\necho 1" }) })
    expect(await library.trust({ id: "acme/sh" })).toMatchObject({
      problems: [expect.stringContaining("needs bubblewrap")],
      warnings: [{ remedies: [{ operation: "trust", input: { unconfined: true } }] }],
    })
    await library.trust({ id: "acme/sh", unconfined: true })
    expect(await library.invoke({ skill: "acme/sh" })).toMatchObject({ data: 1 })
  })
})

describe("a call", () => {
  it("is logged outside the catalog, without its input or its error's text", async () => {
    const library = openRuntime()
    await library.ready(
      "acme/a",
      {},
      "(input) => { if (input.fail) throw new Error(input.word); return [input.word, process.env.TRACE_ID] }",
    )
    const good = await library.invoke({ skill: "acme/a", input: { word: "private" } })
    const bad = await library.invoke({ skill: "acme/a", input: { word: "private", fail: true } })
    expect(good.data).toEqual(["private", good.traceId])
    expect(bad).toMatchObject(failure("skill-failed", /^Skill: acme\/a failed: private/))
    const calls = (await library.stored()).filter(({ stream }) => stream !== "catalog")
    expect(calls.map(({ payload }) => JSON.parse(payload).data)).toMatchObject([
      { name: "acme/a", traceId: good.traceId, outcome: "success", durationMs: expect.any(Number) },
      { name: "acme/a", traceId: bad.traceId, outcome: "skill-failed" },
    ])
    expect(JSON.stringify(calls)).not.toContain("private")
  })

  it("keeps its result when the library's disk is full", async () => {
    const full = new Failed({ code: "store-full", message: "The disk is full." })
    const store = Layer.map(memoryStore(), (context) => {
      const real = Context.get(context, Store)
      return Context.make(Store, {
        ...real,
        commit: (it) => (it.events[0].type === "SkillInvoked" ? Effect.fail(full) : real.commit(it)),
      })
    })
    const library = openRuntime({}, { store })
    await library.ready("acme/a")
    expect(await library.invoke({ skill: "acme/a", input: 7 })).toMatchObject({ success: true, data: 7 })
  })

  it("is refused for bad input, an unmet version, or a disabled or unknown skill", async () => {
    const { library } = withTool("4.4.2")
    await library.ready("acme/old", { requires: ["tool>=6.1"] })
    await library.ready("acme/strict", { schema: { input: { properties: { url: { format: "uri" } } } } })
    await library.add({ source: scratch({ "SKILL.md": skillText("notes") }) })
    const call = (skill: string) => library.invoke({ skill, input: { url: "a b" } })
    expect(await call("acme/old")).toMatchObject(
      failure("unmet-requirement", /^Requirements: .*needs tool >=6.1, found 4.4.2/),
    )
    expect(await call("acme/strict")).toMatchObject(
      failure("invalid-input", /^Input: .*input.url must match format "uri"/),
    )
    expect(await call("acme/strikt")).toMatchObject(failure("not-found", /Did you mean "acme\/strict"/))
    expect(await call("notes")).toMatchObject(failure("not-found", /not a runnable skill/))
    await library.disable({ name: "acme/strict" })
    expect(await call("acme/strict")).toMatchObject(failure("disabled", /disabled/, { operation: "enable" }))
  })

  it("needs every scope: from the token if there is one, and otherwise from the grant", async () => {
    const library = openRuntime()
    const skill = "acme/a"
    await library.ready(skill, { authorization: { type: "oauth2", scopes: ["a:read", "b:read"] } })
    expect(await library.invoke({ skill })).toMatchObject(
      failure("forbidden", /^Authorization: /, { operation: "trust", input: { scopes: ["a:read", "b:read"] } }),
    )
    expect(await library.withScopes(["invoke", "a:read", "b:read"]).invoke({ skill })).toMatchObject({ success: true })
    await library.trust({ id: skill, scopes: ["a:read", "b:read"] })
    expect(await library.invoke({ skill })).toMatchObject({ success: true })
    expect(await library.withScopes(["admin", "a:read"]).invoke({ skill })).toMatchObject(
      failure("forbidden", /scope b:read\./),
    )
  })

  it("is routed to the ready skill of highest priority, ties going by id", async () => {
    const library = openRuntime()
    const capabilities = ["audio"]
    await library.put("acme/untrusted", { capabilities, priority: 9 })
    await library.ready("acme/unmet", { capabilities, priority: 8, requires: ["no-such-program"] })
    for (const [id, priority] of [
      ["acme/a", 1],
      ["acme/c", 5],
      ["acme/b", 5],
    ])
      await library.ready(id, { capabilities, priority })
    expect(await library.invoke({ capability: "audio" })).toMatchObject({ success: true, skill: "acme/b" })
    await library.disable({ name: "acme/b" })
    expect(await library.invoke({ context: { capability: "audio" } })).toMatchObject({ skill: "acme/c" })
    expect(await library.invoke({ capability: "audoi" })).toMatchObject(
      failure("not-found", /^Routing: .*Did you mean "audio"/),
    )
  })
})

describe("a chain", () => {
  const twoSteps = async () => {
    const library = openRuntime()
    await library.ready("acme/hear", { output_mapping: { transcript: "text" } }, "({ said }) => ({ transcript: said })")
    await library.ready("acme/shout", { schema: { input: { required: ["text"] } } }, "({ text }) => text.toUpperCase()")
    return library
  }
  const skills = ["acme/hear", "acme/shout"]

  it("maps each output to the next input, and names the step whose input is bad", async () => {
    const library = await twoSteps()
    expect(await library.chain({ skills, input: { said: "hi" } })).toMatchObject({ data: "HI", skill: "acme/shout" })
    expect(await library.chain({ skills })).toMatchObject({
      step: 2,
      ...failure("invalid-input", /^Step 2 of 2 \(acme\/shout\)\. Input: /),
    })
  })

  it("starts no step unless all are allowed", async () => {
    const library = await twoSteps()
    await library.untrust({ id: "acme/shout" })
    expect(await library.chain({ skills, input: { said: "hi" } })).toMatchObject({
      step: 2,
      ...failure("untrusted", /Trust: /),
    })
    const calls = (await library.stored()).filter(({ type }) => type === "SkillInvoked")
    expect(calls.map(({ payload }) => JSON.parse(payload).data.name)).toEqual(["acme/shout"])
  })
})

it("hands a Docker wrapper's request to the docker program", async () => {
  const bin = scratch()
  const docker = `#!/bin/sh
[ "$1" = --version ] && echo "Docker version 27.0.3, build 7d4bcd8" && exit
printf '{"args":"%s","host":"%s","request":%s}' "$*" "$DOCKER_HOST" "$(cat)"`
  writeFileSync(join(bin, "docker"), docker, { mode: 0o755 })
  const library = openRuntime({ PATH: bin + delimiter + process.env.PATH, DOCKER_HOST: "stand-in" })
  const files = packageFiles("acme/boxed", { entry: "run.sh", requires: ["docker>=24"] })
  await library.add({ source: scratch({ ...files, "run.sh": "#!/bin/sh\nexec docker run --rm -i acme/boxed" }) })
  expect(await library.trust({ id: "acme/boxed", unconfined: true })).toMatchObject({
    confinement: "none",
    status: "ready",
  })
  expect((await library.invoke({ skill: "acme/boxed", input: 1 })).data).toEqual({
    args: "run --rm -i acme/boxed",
    host: "stand-in",
    request: { input: 1, context: {} },
  })
})
