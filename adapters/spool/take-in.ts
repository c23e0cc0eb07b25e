import { readdirSync, readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { call } from "../../core/app/client.js"
import { Report } from "../../core/conversation/use/report.js"
import { attempt, unlessAbsent } from "../agent-folders/attempt.js"
import { reportsIn } from "./write.js"

const AT_ONCE = 200

const decode = Schema.decodeUnknownOption(Schema.parseJson(Report))

/**
 * Records the spool's reports, and only then removes them. The library knows a report by its id, so one that is given
 * twice, by a rival or after a kill, is recorded once.
 */
export const takeIn = Effect.fn("takeIn")(function* (spool: string) {
  const folder = reportsIn(spool)
  const names = yield* attempt(`read ${folder}`, () => unlessAbsent(() => readdirSync(folder)) ?? [])
  const files = names
    .filter((name) => name.endsWith(".json"))
    .sort()
    .map((name) => join(folder, name))
  for (const batch of Arr.chunksOf(files, AT_ONCE)) {
    const reports = yield* attempt(`read ${folder}`, () =>
      Arr.filterMap(batch, (file) => decode(unlessAbsent(() => readFileSync(file, "utf8")))),
    )
    yield* call("recordUse", { reports })
    yield* attempt(`empty ${folder}`, () => {
      for (const file of batch) rmSync(file, { force: true })
    })
  }
})
