import { execFile, spawn } from "node:child_process"
import { randomBytes } from "node:crypto"
import { once } from "node:events"
import { readdirSync } from "node:fs"
import { join } from "node:path"
import { promisify } from "node:util"
import { expect, it, onTestFinished } from "vitest"
import { serveFolder } from "../../adapters/registry/registry.fixture.js"
import { processesWith } from "../../adapters/sandbox/sandbox.fixture.js"
import { openRuntime, packageFiles } from "../../core/runnable/runtime.fixture.js"
import { protocols, startMcp } from "../../hosts/mcp/client.fixture.js"
import { bin, newUser, root } from "../../properties/support/cli.js"
import { freePort } from "../../properties/support/free-port.js"
import { needs, onPath } from "../../properties/support/needs.js"
import { scratch } from "../../properties/support/scratch.js"
import { startServer } from "../../properties/support/server.js"

const example = (path: string) => join(root, "docs/examples", path)
const equipped = needs("python3, curl and bubblewrap", onPath("python3") && onPath("curl") && onPath("bwrap"))

it.runIf(equipped)("goes from keygen to a chart", async () => {
  const [publisher, registry] = [newUser(), scratch()]
  await publisher.json(["keygen"])
  for (const name of ["csv-stats", "bar-chart"]) await publisher.json(["publish", example(name), "--out", registry])

  const user = newUser({ SKILLS_REGISTRY: (await serveFolder(registry)).url })
  const server = await startServer(user.env)
  onTestFinished(() => server.stop())
  user.env.SKILLS_RUNTIME_PORT = new URL(server.url).port
  for (const source of ["demo/csv-stats", "demo/bar-chart@^1"]) {
    expect((await user.json(["add", source])).warnings.map(({ code }) => code)).toEqual(["untrusted"])
  }
  const early = await user.run(["--json", "invoke", "demo/csv-stats"])
  expect([early.status, JSON.parse(early.stdout)]).toMatchObject([1, { success: false, error: { code: "untrusted" } }])
  for (const id of ["demo/csv-stats", "demo/bar-chart"])
    expect((await user.run(["trust", id])).stdout).toContain("(signed)")

  const input = { csv: "a,b\n1,2\n3,6" }
  const { token } = await user.json(["token"])
  const headers = ["-H", `Authorization: Bearer ${token}`, "-H", "X-Capability: statistics"]
  const curl = await promisify(execFile)("curl", [
    "--noproxy",
    "*",
    `${server.url}/api/v1/invoke`,
    ...headers,
    "-d",
    JSON.stringify({ input }),
  ])
  expect(JSON.parse(curl.stdout)).toMatchObject({
    skill: "demo/csv-stats",
    data: { columns: [{ mean: 2 }, { mean: 4 }] },
  })

  const mcp = await startMcp(user, protocols[0])
  const { content } = await mcp.client.callTool({ name: "demo_csv-stats", arguments: input })
  expect(JSON.parse(content[0].text).columns).toMatchObject([{ mean: 2 }, { mean: 4 }])

  const chart = await user.json([
    "chain",
    "demo/csv-stats",
    "demo/bar-chart",
    "--file",
    `csv=${example("csv-stats/sales.csv")}`,
  ])
  expect(chart.data.data[1]).toEqual({
    type: "bar",
    name: "mean",
    x: ["north", "south", "online"],
    y: [1330, 990, 572.125],
  })

  // Calls are passed over, so this takes back the last trust.
  await user.json(["undo"])
  expect((await user.json(["runnables"])).map(({ status }) => status)).toEqual(["untrusted", "ready"])
  expect((await user.json(["doctor"])).checks).toContainEqual(
    expect.objectContaining({ layer: "runtime", status: "ok" }),
  )
})

it.runIf(equipped)("reads a table as spreadsheets save it, and asks rather than guess", async () => {
  const library = openRuntime()
  await library.add({ source: example("csv-stats") })
  await library.trust({ id: "demo/csv-stats" })
  const meanOf = async (csv: string, more = {}) => {
    const { data, error } = await library.invoke({ skill: "demo/csv-stats", input: { csv, ...more } })
    return data?.columns[0].mean ?? error.message
  }
  expect(await meanOf("\uFEFFname;n\r\n\r\na; 1,5\r\nb;2,5\r\nc;N/A")).toBe(2)
  expect(await meanOf("name;n\na;1.234")).toMatch(/Line 2: "1.234" could be 1.234 or 1234/)
  expect(await meanOf("name;n\na;1.234", { decimal: "," })).toBe(1234)
  expect(await meanOf("n\n1\n2\n3O")).toMatch(/Line 4: "3O" in column n is not a number/)
  expect(await meanOf('n,note\n1,"open\n2,b\n3,c')).toMatch(/Line 2 has a quotation mark that is not closed/)
  const { data } = await library.invoke({ skill: "demo/csv-stats", input: { csv: "n,n\n1,2" } })
  expect(data.columns).toMatchObject([
    { name: "n (column 1)", mean: 1 },
    { name: "n (column 2)", mean: 2 },
  ])
})

it("ends a call at Ctrl-C, and logs that", async () => {
  const temp = scratch()
  const user = newUser({ TMPDIR: temp, SKILLS_RUNTIME_PORT: String(await freePort()) })
  await user.json([
    "add",
    scratch(packageFiles("acme/slow", {}, "() => new Promise((done) => setTimeout(done, 20000))")),
  ])
  await user.json(["trust", "acme/slow", "--unconfined"])
  const child = spawn(process.execPath, [bin, "invoke", "acme/slow"], { env: user.env })
  await expect.poll(() => processesWith(temp), { timeout: 20_000 }).not.toEqual([])
  child.kill("SIGINT")
  expect((await once(child, "close"))[0]).toBe(130)
  expect([...readdirSync(temp), ...processesWith(temp)]).toEqual([])
  expect(await user.json(["log", "--limit", "1"])).toMatchObject([
    { type: "SkillInvoked", data: { outcome: "cancelled" } },
  ])
})

it.runIf(equipped)("names the path when a disk is really full", async () => {
  const [registry, temp] = [scratch(), scratch()]
  const user = newUser({
    SKILLS_REGISTRY: (await serveFolder(registry)).url,
    SKILLS_RUNTIME_PORT: String(await freePort()),
    TMPDIR: temp,
  })
  await user.json(["keygen"])
  await user.json([
    "publish",
    scratch({ ...packageFiles("acme/big"), "data.bin": randomBytes(100_000) }),
    "--out",
    registry,
  ])
  const withTiny = (folder: string, ...args: string[]) => {
    const tinyDisk = ["--dev-bind", "/", "/", "--size", "16384", "--tmpfs", folder]
    return promisify(execFile)("bwrap", [...tinyDisk, process.execPath, bin, ...args], { env: user.env }).catch(
      (error) => error,
    )
  }
  const cache = join(user.env.SKILLBOOK_HOME, "cache")
  expect(await withTiny(cache, "add", "acme/big")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(`Fetch: Cannot write ${cache}.*ENOSPC`),
  })
  expect((await user.json(["add", "acme/big"])).skills).toMatchObject([{ outcome: "added" }])
  await user.json(["trust", "acme/big"])
  expect(await withTiny(temp, "invoke", "acme/big")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(`Sandbox: .* in ${temp}.*ENOSPC`),
  })
})
