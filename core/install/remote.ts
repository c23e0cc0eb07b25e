import * as Either from "effect/Either"
import { Refused } from "../kernel/errors.js"
import type { Origin } from "../kernel/origin.js"
import type { SourceRequest } from "../source/sources.js"
import { resolve } from "./discover/listing.js"
import type { RemoteOffer } from "./discover/offer.js"

/** Where a marketplace entry's plugin is. `from` is where the marketplace came from. */
export const requestFor = (
  { id, remote }: RemoteOffer,
  from: Origin,
): Either.Either<SourceRequest, Refused<"unsafe-path">> => {
  const { via, ref, commit, sha256 } = remote
  const path = resolve("", remote.path ?? "")
  // Only a marketplace that is on this machine may point at this machine.
  if (
    path === undefined ||
    (remote.location.startsWith("file:") && from.kind !== "path" && !from.location.startsWith("file:"))
  ) {
    const message = `The marketplace points plugin ${id} at a path outside its own source. Add the plugin's own source instead.`
    return Either.left(new Refused({ code: "unsafe-path", message }))
  }
  const location = remote.location.replace(/^(https?:\/\/)[^/]*@/i, "$1")
  const repo =
    via === "github"
      ? location
      : via === "git" && /^https:\/\/github\.com\/([\w-]+\/[\w.-]+?)(?:\.git)?\/?$/i.exec(location)?.[1]
  const origin: Origin = {
    ...(repo ? { kind: "github", location: repo } : { kind: via === "git" ? "git" : "url", location }),
    ...(via !== "archive" && ref && { ref }),
    ...(via !== "archive" && commit && { commit }),
    ...(path && { path }),
  }
  return Either.right({ origin, sha256: sha256?.toLowerCase().replace(/^sha256:/, "") })
}
