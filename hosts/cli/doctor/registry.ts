import * as Effect from "effect/Effect"
import { count } from "../../../core/kernel/text.js"
import { currentCatalog } from "../../../core/ledger/library.js"
import { Registry } from "../../../core/runnable/package/registry.js"
import { pinnedKeys } from "../../../core/runnable/tables.js"
import { failed, off, ok } from "./finding.js"

export const checkRegistry = Effect.gen(function* () {
  const registry = yield* Registry
  const url = registry?.url
  if (!registry || !url || url === "github") return [off("SKILLS_REGISTRY names none, so ns/name means GitHub.")]
  const pins = (yield* currentCatalog).all(pinnedKeys)
  // With no key pinned, any name will do: "not found" is an answer too.
  const names = pins.size > 0 ? [...pins.keys()] : ["skillbook"]
  const known = (yield* Effect.forEach(names, (name) => registry.resolve(url, name), { concurrency: 4 })).flatMap(
    (each) => each ?? [],
  )
  const changed = known.filter(({ name, publicKey }) => pins.has(name) && pins.get(name) !== publicKey)
  if (changed.length === 0)
    return [
      ok(`It answers, and knows ${count(known.filter(({ name }) => pins.has(name)).length, "pinned namespace")}.`),
    ]
  return changed.map(({ name }) =>
    failed(`The key of ${name} is not the pinned one. Ask its owner for the new key.`, `skillbook pin-key ${name} KEY`),
  )
}).pipe(Effect.catchAll(({ message }) => Effect.succeed([failed(message, "export SKILLS_REGISTRY=URL")])))
