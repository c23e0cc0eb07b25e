import { readdirSync, statSync } from "node:fs"
import { join } from "node:path"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { collectionLimits, tooManyBytes } from "../../core/files/tree/limits.js"
import { Failed, NotFound } from "../../core/kernel/errors.js"
import { redacted } from "../../core/source/address.js"
import { noSuchVersion } from "../../core/source/git.js"
import type { GitPlace } from "../../core/source/place.js"
import type { Timeouts } from "../http/fetch-http.js"
import { type GitContext, gitRemote } from "./run-git.js"

const packedBytes = (repository: string): number => {
  const folder = join(repository, "objects")
  const sizes = readdirSync(folder, { recursive: true, encoding: "utf8" }).map(
    (name) => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0,
  )
  return sizes.reduce((sum, size) => sum + size, 0)
}

/** One command that talks to the remote, ended if it fetches past the limit, falls silent or takes too long. */
export const watched = Effect.fn("watched")(function* (
  context: GitContext,
  { location }: Pick<GitPlace, "location">,
  { stallMs, totalMs }: Timeouts,
  args: ReadonlyArray<string>,
) {
  const started = yield* Clock.currentTimeMillis
  let [activity, seen, lastChange] = [0, 0, started]
  let before: number | undefined
  const watch = Effect.gen(function* () {
    yield* Effect.sleep(100)
    const [now, bytes] = [yield* Clock.currentTimeMillis, packedBytes(context.repository)]
    // A cache is not empty to begin with.
    before ??= bytes
    if (bytes - before > collectionLimits.archiveBytes)
      return yield* tooManyBytes(location, collectionLimits.archiveBytes)
    if (activity + bytes !== seen) [seen, lastChange] = [activity + bytes, now]
    if (now - lastChange < stallMs && now - started < totalMs) return
    const message = `Fetching ${location} with git timed out. Check the connection and try again.`
    return yield* new Failed({ code: "timeout", message })
  })
  const command = gitRemote(context, args, () => activity++)
  return yield* Effect.raceFirst(command, Effect.forever(watch))
})

const watchedFetch = (
  context: GitContext,
  place: GitPlace,
  timeouts: Timeouts,
  flags: ReadonlyArray<string>,
  refspecs: ReadonlyArray<string>,
) => {
  const args = ["fetch", "--progress", "--no-tags", "--no-recurse-submodules", ...flags, "--", place.url, ...refspecs]
  return watched(context, place, timeouts, args)
}

const adviceFor = (errors: string) => {
  if (/SAML/.test(errors)) {
    return `The organization requires SAML single sign-on (SSO). Authorize your token or SSH key for it with "Configure SSO" in GitHub's settings.`
  }
  const check = 'Check that "git clone" works there without asking anything.'
  return /could not read (Username|Password)|Authentication failed/.test(errors)
    ? `It answered 401: it needs credentials, or refused those given. ${check}`
    : check
}

export const failure = ({ location }: Pick<GitPlace, "location">, errors: string) => {
  const lines = errors.split(/[\r\n]+/).filter((line) => /^(fatal|error|ssh):|denied|verification/i.test(line))
  const reason = redacted(lines[0] ?? errors.trim()).replace(/^fatal: |\.$/g, "")
  const message = `git could not fetch ${location}: ${reason}.`
  return /not found|does not appear to be a git repository|not exported/i.test(errors)
    ? new NotFound({ code: "not-found", message: `${message} Check the address.` })
    : new Failed({ code: "network", message: `${message} ${adviceFor(errors)}` })
}

/** Which of the given refs the repository has. */
export const existingRefs = Effect.fn("existingRefs")(function* (
  context: GitContext,
  place: GitPlace,
  timeouts: Timeouts,
  refs: ReadonlyArray<string>,
) {
  const listed = yield* watched(context, place, timeouts, ["ls-remote", "--heads", "--tags", "--", place.url, ...refs])
  if (!listed.ok) return yield* failure(place, listed.errors)
  return new Set(listed.output.split("\n").map((line) => line.slice(line.indexOf("\t") + 1)))
})

/** Fetches as little as holds the wanted version, and gives the name by which the repository now knows it. */
export const fetchCommit = Effect.fn("fetchCommit")(function* (
  context: GitContext,
  place: GitPlace,
  timeouts: Timeouts,
) {
  const version = place.commit ?? place.ref ?? "HEAD"
  const shallow = yield* watchedFetch(context, place, timeouts, ["--depth=1"], [version])
  if (shallow.ok) return "FETCH_HEAD"

  // A static server cannot cut history, and not every server gives a commit by its hash, least of all a short one.
  const isHash = /^[0-9a-f]{7,64}$/.test(version)
  const missing = /couldn't find remote ref|not our ref|unadvertised object/.test(shallow.errors)
  if (missing && !isHash) return yield* noSuchVersion(place)
  if (!missing && !/does not support shallow/.test(shallow.errors)) return yield* failure(place, shallow.errors)
  const refspecs = isHash ? ["refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*"] : [version]
  const full = yield* watchedFetch(context, place, timeouts, [], refspecs)
  if (!full.ok) return yield* failure(place, full.errors)
  return isHash ? version : "FETCH_HEAD"
})

/** The same with every commit that led to it. */
export const fetchHistory = Effect.fn("fetchHistory")(function* (
  context: GitContext,
  place: GitPlace,
  timeouts: Timeouts,
) {
  const fetched = yield* watchedFetch(context, place, timeouts, ["--update-shallow"], [place.ref ?? "HEAD"])
  return fetched.ok ? (place.commit ?? "FETCH_HEAD") : yield* failure(place, fetched.errors)
})
