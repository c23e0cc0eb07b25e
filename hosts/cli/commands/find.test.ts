import { rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it, onTestFinished } from "vitest"
import { newUser } from "../../../properties/support/cli.js"
import { githubStandIn } from "../../../properties/support/github.js"
import { site } from "../../../properties/support/loopback.js"
import { scratch } from "../../../properties/support/scratch.js"

const skill = (name, description) => `---\nname: ${name}\ndescription: ${description}\n---\nGo.\n`
const zoo = {
  "skills/feeding/SKILL.md": skill("feeding", "Feeds zebras."),
  "skills/washing/SKILL.md": skill("washing", "Washes elephants."),
}
const found = async (user, ...words) => (await user.json(["find", ...words])).results
const follow = (user, { command }) => user.json(command.split(" ").slice(1))

const withGithub = async () => {
  const github = await githubStandIn()
  onTestFinished(github.close)
  return github
}

const directoryOf = async (answer) => {
  const directory = await site({ "/api/search": answer })
  onTestFinished(directory.close)
  return directory
}

it("finds the rest of a source that was added from, without fetching, and its command adds it", async () => {
  const github = await withGithub()
  const repository = github.publish("acme/zoo", zoo)
  repository.branch("next", { "skills/riding/SKILL.md": skill("riding", "Rides camels.") })
  const user = newUser(github.env)
  await user.json(["add", "acme/zoo", "--ref", "next", "--skill", "feeding"])
  const requests = () => [github.api, github.codeload, github.web].flatMap((server) => server.requests).length
  const before = requests()

  const [result, ...others] = await found(user, "camel")
  expect([others, requests()]).toEqual([[], before])
  expect(result).toMatchObject({
    name: "riding",
    installed: false,
    matched: [{ word: "camel", fields: ["description"] }],
    command: "skillbook add acme/zoo --ref next --skill riding",
  })
  await follow(user, result)
  await user.json(["rebuild"])
  expect(await found(user, "camel")).toMatchObject([{ name: "riding", installed: true }])
})

it("finds a registered marketplace's plugins, local and remote, until that is undone", async () => {
  const github = await withGithub()
  github.publish("acme/far", { "skills/diving/SKILL.md": skill("diving", "Dives.") })
  const plugins = [
    { name: "near", source: "./near", description: "Walrus care." },
    { name: "far", source: { source: "github", repo: "acme/far" }, description: "Walrus tracking." },
  ]
  const market = scratch({
    ".claude-plugin/marketplace.json": JSON.stringify({ name: "market", plugins }),
    "near/skills/brushing/SKILL.md": skill("brushing", "Brushes tusks."),
  })
  const user = newUser(github.env)
  expect(await user.json(["source", "add", market])).toMatchObject({ registered: true, skills: 1, plugins: 2 })
  await user.json(["undo"])
  expect(await user.json(["find", "walrus"])).toMatchObject({ results: [], sources: [] })

  await user.json(["source", "add", market])
  for (const result of await found(user, "walrus")) await follow(user, result)
  expect((await user.json(["list"])).map(({ name }) => name)).toEqual(["brushing", "diving"])
  expect((await found(user, "walrus", "tusks")).map(({ installed }) => installed)).toEqual([true, true, true])
})

it("tells apart two skills of one name", async () => {
  const source = scratch({
    "a/care/SKILL.md": skill("care", "For otters."),
    "b/care/SKILL.md": skill("care", "For owls."),
  })
  const user = newUser()
  await user.json(["source", "add", source])
  await follow(user, (await found(user, "owls"))[0])
  expect(await found(user, "care")).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ description: "For otters.", installed: false }),
      expect.objectContaining({ description: "For owls.", installed: true }),
    ]),
  )
})

it("sees changes on a refresh, and keeps the listing of a source that is gone until it is removed", async () => {
  const many = Array.from({ length: 30 }, (_, n) => [`skills/a-${n}/SKILL.md`, skill(`a-${n}`, "Other work.")])
  const [source, user] = [scratch({ ...zoo, ...Object.fromEntries(many) }), newUser()]
  await user.json(["add", source, "--skill", "feeding"])
  writeFileSync(join(source, "skills/washing/SKILL.md"), skill("washing", "Washes hippos."))
  expect(await found(user, "hippos")).toEqual([])
  expect(await found(user, "hippos", "--refresh")).toMatchObject([{ name: "washing" }])

  rmSync(source, { recursive: true })
  expect(await user.run(["source", "refresh"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("was not refreshed"),
  })
  expect(await found(user, "hippos")).toHaveLength(1)
  await user.json(["source", "remove", source])
  expect(await user.json(["source", "list"])).toEqual([])
})

it("keeps no purged description in a listing, and says that the source was not searched", async () => {
  const user = newUser()
  await user.json(["add", scratch(zoo), "--all"])
  await user.json(["purge", "feeding", "--yes"])
  expect(await user.json(["find", "zebras"])).toMatchObject({ results: [], warnings: [{ code: "not-listed" }] })
})

it("asks the public directory only when told to, and offers only what is an address", async () => {
  const github = await withGithub()
  github.publish("acme/zoo", zoo)
  const skills = [
    { id: "acme/zoo/washing", name: "washing", source: "acme/zoo", installs: 3 },
    { id: "acme/zoo/feeding", name: "feeding", source: "acme/zoo", installs: 40 },
    { id: "odd", name: "odd", source: "../elsewhere", installs: 90 },
  ]
  const directory = await directoryOf(JSON.stringify({ skills }))
  const user = newUser({ ...github.env, SKILLS_API_URL: directory.url })
  expect([await found(user, "zoo"), directory.requests]).toEqual([[], []])

  const results = await found(user, "zoo & co", "--public")
  expect(directory.requests.map(({ url }) => url)).toEqual(["/api/search?q=zoo%20%26%20co&limit=10"])
  expect(results.map(({ command, installs }) => [command, installs])).toEqual([
    ["skillbook add acme/zoo --skill feeding", 40],
    ["skillbook add acme/zoo --skill washing", 3],
  ])
  await follow(user, results[0])
  expect((await found(user, "animals", "--public")).map(({ installed }) => installed)).toEqual([true, false])
})

it("says so when the public directory does not answer", async () => {
  const directory = await directoryOf((_, response) => response.writeHead(403).end())
  const user = newUser({ SKILLS_API_URL: directory.url })
  expect(await user.run(["find", "zebras", "--public"])).toMatchObject({ status: 1, stdout: "" })
  await user.json(["source", "add", scratch(zoo)])
  expect(await user.json(["find", "zebras", "--public"])).toMatchObject({
    results: [{ name: "feeding" }],
    warnings: [{ code: "directory" }],
  })
})
