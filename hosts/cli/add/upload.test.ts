import { randomBytes } from "node:crypto"
import { symlinkSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { zipOf } from "../../../properties/install/samples.fixture.js"
import { newUser } from "../../../properties/support/cli.js"
import { scratch, skillText } from "../../../properties/support/scratch.js"
import { served } from "../../server/server.fixture.js"

const server = await served(["--max-body", "1"])
// A created token, as the server reads no file of its own for one.
const { token } = await server.me.call("createToken", { name: "ana", scopes: ["read", "write"] })
const remote = newUser({ SKILLBOOK_STORE: server.url, SKILLBOOK_TOKEN: token })
const local = newUser()
const large = randomBytes(2 * 1024 * 1024)

const addBothWays = async (...args) => {
  const [here, there] = await Promise.all([local, remote].map((user) => user.json(["add", ...args])))
  expect({ ...there, changeId: undefined }).toEqual({ ...here, changeId: undefined })
  return there
}

it("takes from an untidy repository what a local add takes, and sends nothing else", async () => {
  const repository = scratch({
    "build/large.bin": large,
    "shared/style.md": "\ufeffBe brief.\r\n",
    "skills/good/SKILL.md": skillText("good"),
    "skills/leaky/SKILL.md": skillText("leaky"),
  })
  symlinkSync("../../shared/style.md", join(repository, "skills/good/style.md"))
  symlinkSync(scratch({ private: "Mine." }), join(repository, "skills/leaky/out"))
  expect(await addBothWays(repository, "--all")).toMatchObject({
    skills: [{ name: "good" }],
    skipped: [{ reason: expect.stringContaining("leaves the source") }],
  })
  expect(await addBothWays(repository, "-s", "good")).toMatchObject({ skills: [{ outcome: "unchanged" }] })
  const shown = await Promise.all([local, remote].map((user) => user.json(["show", "good"])))
  expect(shown[1].files).toEqual(shown[0].files)
})

it("sends one skill of an archive, and a lone file under its own name", async () => {
  const folder = scratch({
    "two.zip": zipOf({ "a/SKILL.md": skillText("a"), "b/SKILL.md": skillText("b"), "b/large.bin": large }),
    "lone.md": "---\ndescription: Has no name.\n---\nSteps.\n",
  })
  expect(await addBothWays(join(folder, "two.zip"), "-s", "a")).toMatchObject({ skills: [{ name: "a" }] })
  expect(await addBothWays(join(folder, "lone.md"))).toMatchObject({ skills: [{ name: "lone" }] })
  expect(await remote.run(["add", join(folder, "two.zip"), "-s", "b"])).toMatchObject({
    status: 3,
    stderr: expect.stringContaining("--max-body"),
  })
  expect(await remote.run(["add", "./missing"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("missing"),
  })
})
