import { expect, it } from "vitest"
import { scratch } from "../../../properties/support/scratch.js"
import { openRuntime, packageFiles } from "../runtime.fixture.js"
import { nestingFault } from "./output.js"

const nested = (depth, inner = "") => `${"[".repeat(depth)}${inner}${"]".repeat(depth)}`
const outcomes = async (library) => (await library.log({ type: "SkillInvoked" })).map(({ data }) => data.outcome)

it("takes 1,000 levels, and refuses what would be too long once indented", () => {
  expect(nestingFault(JSON.parse(nested(1_000, "1")))).toBeUndefined()
  expect(nestingFault(JSON.parse(nested(1_001, "1")))).toContain("1000 levels")
  expect(nestingFault(JSON.parse(nested(400, `${"1,".repeat(100_000)}1`)))).toContain("for its size")
})

it.each([
  ["data", nested(200_000)],
  ["error", `{"success": false, "error": ${nested(200_000)}}`],
])("fails a call whose %s is nested 200,000 deep, and logs that", async (_, result) => {
  const library = openRuntime()
  const files = { ...packageFiles("acme/deep", { entry: "run.sh" }), "result.json": result }
  await library.add({ source: scratch({ ...files, "run.sh": '#!/bin/sh\ncat "$(dirname "$0")/result.json"' }) })
  await library.trust({ id: "acme/deep", unconfined: true })
  const failed = { success: false, error: { code: "skill-failed", message: expect.stringContaining("nested") } }
  expect(await library.invoke({ skill: "acme/deep" })).toMatchObject(failed)
  expect(await library.chain({ skills: ["acme/deep"] })).toMatchObject(failed)
  expect(await outcomes(library)).toEqual(["skill-failed", "skill-failed"])
})

it("refuses a deep input or context before the skill starts", async () => {
  const library = openRuntime()
  await library.ready("acme/echo")
  const deep = JSON.parse(nested(200_000))
  for (const call of [{ input: deep }, { context: { deep } }]) {
    expect((await library.invoke({ skill: "acme/echo", ...call })).code).toBe("too-large")
  }
  expect(await outcomes(library)).toEqual([])
})
