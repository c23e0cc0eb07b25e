import { createHash } from "node:crypto"
import { expect, it } from "vitest"
import { toolNames } from "./tool-names.js"

const named = (...ids: string[]) => [...toolNames(ids, (id) => createHash("sha256").update(id).digest("hex")).values()]

it("writes / and : as _", () => expect(named("acme/transcribe:fast")).toEqual(["acme_transcribe_fast"]))

it("keeps names valid, unique and clear of the built-in tools, in any order", () => {
  const long = `acme/${"x".repeat(62)}`
  const ids = ["a/b_c", "a_b/c", "a/b:c", "a/b.c", "load/skill", `${long}1`, `${long}2`]
  const names = named(...ids)
  expect(new Set([...names, "load_skill"]).size).toBe(ids.length + 1)
  for (const name of names) expect(name).toMatch(/^[A-Za-z0-9_-]{1,64}$/)
  expect(named(...ids.toReversed())).toEqual(names.toReversed())
})
