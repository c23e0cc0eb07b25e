import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Sha256 } from "../../core/kernel/digest.js"
import { Denied, NotFound } from "../../core/kernel/errors.js"
import { originOf } from "../../core/kernel/origin.js"
import { openUpload } from "../../core/source/open-bytes.js"
import { parseSource, placeOfOrigin } from "../../core/source/parse.js"
import type { Place } from "../../core/source/place.js"
import { type SourceRequest, Sources } from "../../core/source/sources.js"
import { asRepository, existingPath, isFileUrl } from "./local-place.js"
import { openPath } from "./open-path.js"
import type { NodeSourceOptions } from "./source-options.js"

const openPlace = Effect.fn("openPlace")(function* (place: Place, options: NodeSourceOptions, path?: string) {
  if (options.localFiles === false && (place.kind === "path" || (place.kind === "git" && isFileUrl(place.url)))) {
    const message = `This server does not read its own files, such as ${place.location}. Upload them, or give a URL.`
    return yield* new Denied({ code: "forbidden", message })
  }
  const settled = place.kind === "path" ? yield* asRepository(place) : place
  if (settled.kind === "path") return yield* openPath(originOf({ kind: "path", location: settled.location, path }))
  const { openOverNetwork } = yield* Effect.promise(() => import("./node-remote.js"))
  return yield* openOverNetwork(settled, options)
})

const open = Effect.fn("Sources.open")(function* (request: SourceRequest, options: NodeSourceOptions) {
  if ("bytes" in request) return yield* openUpload(request)
  if ("origin" in request)
    return yield* openPlace(yield* placeOfOrigin(request.origin, request.sha256), options, request.origin.path)

  const { typed, ref } = request
  const local = options.localFiles === false ? undefined : existingPath(typed)
  if (local) return yield* openPlace({ kind: "path", location: local, ref }, options)
  const place = yield* parseSource(typed, ref)
  const mayBeMistypedPath = options.localFiles !== false && place.kind === "github" && !/[:#@]|github\.com/.test(typed)
  return yield* Effect.mapError(openPlace(place, options), (error) =>
    mayBeMistypedPath && error._tag === "NotFound"
      ? new NotFound({ code: error.code, message: `There is no file or folder ${typed} here. ${error.message}` })
      : error,
  )
})

/** Every source. HTTP, git and the archive reader are loaded only when a source needs them. */
export const nodeSources = (options: NodeSourceOptions = {}): Layer.Layer<Sources, never, Sha256> =>
  Layer.effect(
    Sources,
    Effect.map(Sha256, (sha256) => ({
      open: (request) => Effect.provideService(open(request, options), Sha256, sha256),
    })),
  )
