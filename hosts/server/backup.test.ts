import { randomBytes } from "node:crypto"
import * as Effect from "effect/Effect"
import { beforeAll, expect, it } from "vitest"
import { downloadBackup, uploadBackup } from "../../adapters/http-client/backups.js"
import { Progress } from "../../core/kernel/progress.js"
import { skillText } from "../../properties/support/scratch.js"
import { served } from "./server.fixture.js"

const [from, to] = await Promise.all([served(), served(["--max-body", "1"])])
let backup: Blob
const at = ({ url, token }) => ({ url: new URL(url), token })
const upload = (server, file, report = () => {}) =>
  Effect.runPromise(Effect.merge(Effect.provideService(uploadBackup(at(server), file), Progress, { report })))

beforeAll(async () => {
  for (let n = 0; n < 12; n++)
    await from.me.call("create", { text: skillText(`pdf-${n}`, randomBytes(60_000).toString("hex")) })
  const parts = []
  await Effect.runPromise(downloadBackup(at(from), (bytes) => Effect.sync(() => parts.push(bytes))))
  backup = new Blob(parts)
})

it("streams the same bytes as the operation gives", async () => {
  expect(Buffer.from(await backup.arrayBuffer()).toString("base64")).toBe((await from.me.call("backup")).bytes)
})

it("restores nothing from a cut file, and then a whole one over the limit on bodies", async () => {
  expect(await upload(to, backup.slice(0, -9))).toMatchObject({ code: "invalid-backup" })
  expect(await to.me.call("list")).toEqual([])
  const steps = []
  const { head } = await upload(to, backup, (step) => steps.push(step))
  expect(head).toBe((await from.me.call("verify")).head)
  expect(await to.me.call("verify")).toMatchObject({ ok: true, head })
  expect(steps).toContainEqual({ label: "Checking the backup", percent: 100 })
  expect(steps.at(-1)).toEqual({ label: "Restoring", percent: 100 })
})

it("is for admins only", async () => {
  const { token } = await from.me.call("createToken", { name: "ann", scopes: ["read", "write"] })
  const download = downloadBackup(at({ ...from, token }), () => Effect.void)
  expect(await Effect.runPromise(Effect.flip(download))).toMatchObject({ code: "forbidden" })
  expect(await upload({ ...from, token }, backup)).toMatchObject({ code: "forbidden" })
})
