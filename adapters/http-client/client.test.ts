import * as Effect from "effect/Effect"
import { expect, it, onTestFinished } from "vitest"
import { findIn } from "../../core/app/client.js"
import { servedOperations } from "../../core/app/served-operations.js"
import { Denied, Failed, Misused, NotFound, Refused } from "../../core/kernel/errors.js"
import { bytesOf } from "../../core/kernel/text.js"
import { served } from "../../hosts/server/server.fixture.js"
import { freePort } from "../../properties/support/free-port.js"
import { site } from "../../properties/support/loopback.js"
import { skillText } from "../../properties/support/scratch.js"
import { httpClient } from "./client.js"

/** Gives the result or the error. */
const caller = (url, token) => (name, input) =>
  Effect.runPromise(
    Effect.merge(httpClient({ url: new URL(url), token, find: findIn(servedOperations) }).call(name, input)),
  )

const server = await served()
const call = caller(server.url, server.token)

it("carries bytes both ways", async () => {
  const bytes = bytesOf(skillText("notes", "技能"))
  await call("add", { upload: { name: "SKILL.md", bytes } })
  expect((await call("showFile", { name: "notes", path: "SKILL.md" })).bytes).toEqual(bytes)
})

it("gives errors as their own classes, with facts and remedies", async () => {
  await call("create", { text: skillText("taken") })
  expect(await call("create", { text: skillText("taken") })).toBeInstanceOf(Refused)
  expect(await call("show", { nmae: "x" })).toBeInstanceOf(Misused)
  expect(await caller(server.url, "wrong")("list", {})).toBeInstanceOf(Denied)
  const missing = await call("show", { name: "zzzzzzzzzz" })
  expect(missing).toBeInstanceOf(NotFound)
  expect(missing).toMatchObject({ facts: { name: "zzzzzzzzzz" }, remedies: [{ operation: "list" }] })
})

it("gives a runnable skill's failure as its result", async () => {
  const result = await call("invoke", { skill: "acme/none" })
  expect(result).toMatchObject({ success: false, traceId: expect.any(String), error: expect.any(NotFound) })
})

it("describes facts and remedies in OpenAPI", async () => {
  const { components } = await (await server.me.request("/api/v1/openapi.json")).json()
  expect(Object.keys(components.schemas.Error.properties.error.properties)).toEqual(
    expect.arrayContaining(["facts", "remedies"]),
  )
})

it("follows no redirect, and names an answer that is not Skillbook's", async () => {
  let followed = false
  const { url, close } = await site({
    "/base/api/v1/list": (_, response) => response.writeHead(307, { Location: "/elsewhere" }).end(),
    "/base/api/v1/stats": (_, response) => response.end("<html>"),
    "/base/api/v1/log": (_, response) => response.writeHead(400).end('{"error":{"code":"new","message":"Why"}}'),
    "/elsewhere": (_, response) => {
      followed = true
      response.end("[]")
    },
  })
  onTestFinished(close)
  const call = caller(`${url}/base/`, "token")
  expect(await call("list", {})).toMatchObject({ code: "network", message: expect.stringContaining("redirect") })
  expect(followed).toBe(false)
  expect(await call("stats", {})).toMatchObject({ code: "network", facts: { status: 200 } })
  expect(await call("log", {})).toMatchObject({ message: "Why", facts: { code: "new" } })
  expect(await caller(`http://127.0.0.1:${await freePort()}`, "token")("list", {})).toBeInstanceOf(Failed)
})
