import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { root } from "../support/cli.js"
import { parts } from "./surface.js"

const formats = join(root, "properties/fixtures/formats")

it.each(Object.keys(parts))("keeps all %s of every release", async (part) => {
  const present = new Set(await parts[part](root))
  const released = readdirSync(formats).flatMap((format) =>
    readFileSync(join(formats, format, `surface/${part}.txt`), "utf8")
      .trimEnd()
      .split("\n"),
  )
  expect(released.length).toBeGreaterThan(50)
  expect(released.filter((line) => !present.has(line))).toEqual([])
})
