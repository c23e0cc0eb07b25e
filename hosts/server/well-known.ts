import * as Effect from "effect/Effect"
import { Hono } from "hono"
import { withoutRevoked } from "../../core/app/policy/without-revoked.js"
import type { Entry } from "../../core/catalog/entries.js"
import { currentEntries } from "../../core/catalog/entries.js"
import { servedFiles } from "../../core/catalog/skill/served.js"
import { type Digest, digestOf, Sha256 } from "../../core/kernel/digest.js"
import { NotFound } from "../../core/kernel/errors.js"
import { requireAccess } from "../../core/kernel/operation.js"
import { artifactFor, indexOf, listedDescription, WELL_KNOWN } from "../../core/source/well-known-site.js"
import type { ServerEnv } from "./env.js"

const published = requireAccess("read").pipe(
  Effect.zipRight(withoutRevoked("read", currentEntries)),
  Effect.map((entries) => entries.filter(({ skill, enabled }) => enabled && skill.kind === "skill")),
)

const artifactOf = ({ skill }: Entry) => Effect.map(servedFiles(skill), (files) => artifactFor(skill.name, files))

const urlOf = (name: string, file: string) => [WELL_KNOWN, ...[name, file].map(encodeURIComponent)].join("/")

interface Listing {
  readonly name: string
  readonly type: string
  readonly description: string
  readonly url: string
  readonly digest: Digest
}

const listingOf = Effect.fnUntraced(function* (entry: Entry) {
  const { name } = entry.skill
  const { type, file, bytes } = yield* artifactOf(entry)
  // Packing takes a while, in which other requests must get their turn.
  if (type === "archive") yield* Effect.sleep(0)
  const description = listedDescription(entry.card.description)
  return { name, type, description, url: urlOf(name, file), digest: digestOf(yield* Sha256, bytes) }
})

/** The enabled skills as a discovery index (0.2.0), from which other installers can take them. */
export const wellKnownRoutes = () => {
  let listed = new Map<string, Listing>()

  const index = Effect.gen(function* () {
    const current = new Map<string, Listing>()
    for (const entry of yield* published) {
      const version = `${entry.skill.digest} ${entry.skill.name}`
      const listing = listed.get(version) ?? (yield* Effect.catchTag(listingOf(entry), "NotFound", () => Effect.void))
      if (listing) current.set(version, listing)
    }
    listed = current
    return indexOf([...current.values()])
  })

  const artifact = Effect.fnUntraced(function* (name: string, file: string) {
    const entry = (yield* published).find(({ skill }) => skill.name === name)
    const found = entry && (yield* artifactOf(entry))
    if (found?.file === file) return found
    return yield* new NotFound({
      code: "not-found",
      message: `No such skill is published. See ${WELL_KNOWN}/index.json.`,
    })
  })

  return new Hono<ServerEnv>()
    .basePath(WELL_KNOWN)
    .get("/index.json", async (c) => c.json(await c.var.run(index)))
    .get("/:name/:file", async (c) => {
      const { bytes, media } = await c.var.run(artifact(c.req.param("name"), c.req.param("file")))
      return c.body(new Uint8Array(bytes), 200, { "Content-Type": media })
    })
}
