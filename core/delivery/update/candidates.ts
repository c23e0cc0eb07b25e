import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { readBase } from "../../catalog/content.js"
import { toName } from "../../catalog/skill/name.js"
import { isScript } from "../../catalog/skill/read/scripts.js"
import { withName } from "../../catalog/skill/rename.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import type { Consent } from "../../install/consent.js"
import { Digest, Sha256 } from "../../kernel/digest.js"
import { sourceRef } from "../../kernel/origin.js"
import { currentCatalog, readBlobs } from "../../ledger/library.js"
import { cwd, Flag, Names } from "../agents/destination.js"
import { withSources } from "../lock/open-origins.js"
import { findPin, type Project, projectAround } from "../lock/open-project.js"
import type { Member, Pin } from "../lock/pin.js"
import { keeping, readUpstream, type Upstream } from "../lock/upstream.js"
import { joined } from "../paths.js"
import type { HashedFile } from "../plan/files.js"
import { type Fingerprint, portably } from "../plan/fingerprints.js"
import { Kind } from "../tables.js"
import { type Tracked, trackedIn } from "./tracked.js"

/** By default, both the project's pins and the library. */
export const Tracking = Schema.Struct({ names: Names, cwd, global: Flag, project: Flag })

export const Identified = Schema.Struct({
  name: Schema.String,
  kind: Kind,
  scope: Schema.Literal("project", "library"),
  source: Schema.String,
})

export const Unreachable = Schema.Struct({ ...Identified.fields, reason: Schema.String })

const FileChange = Schema.Struct({ path: Schema.String, change: Schema.Literal("added", "changed", "removed") })
export type FileChange = typeof FileChange.Type

export const Newer = Schema.Struct({
  ...Identified.fields,
  from: Schema.optional(Schema.String),
  to: Schema.optional(Schema.String),
  files: Schema.Array(FileChange),
})

/** A source's newest version, as it would be held. */
export interface Candidate {
  readonly tracked: Tracked
  readonly upstream: Upstream
  /** A pinned plugin's skills. */
  readonly members?: ReadonlyArray<Member> | undefined
  /** What the source gave last time. */
  readonly base: ReadonlyArray<HashedFile>
  /** The paths in `base` that were no script. A shebang or an execute bit can make one of any. */
  readonly harmless: ReadonlySet<string>
  readonly consent: Consent | undefined
}

const identify = ({ name, kind, scope, origin }: Tracked) => ({ name, kind, scope, source: sourceRef(origin) })

export const describeCandidate = (
  { tracked, upstream, base }: Candidate,
  fingerprint: Fingerprint,
): typeof Newer.Type => {
  const [old, next] = [
    new Map(base.map((file) => [file.path, file])),
    new Map(upstream.files.map((file) => [file.path, fingerprint(file)])),
  ]
  const files = [...new Set([...old.keys(), ...next.keys()])].sort().flatMap((path): ReadonlyArray<FileChange> => {
    const [a, b] = [old.get(path), next.get(path)]
    return a?.digest === b?.digest && !a?.executable === !b?.executable
      ? []
      : [{ path, change: a && b ? "changed" : b ? "added" : "removed" }]
  })
  const from = (tracked.scope === "project" ? tracked.pin.source : tracked.subject.record.origin)?.commit
  return { ...identify(tracked), from, to: upstream.origin.commit, files }
}

/** A pin's skills keep the names that they have in the project. */
const namedAsIn = (project: Project, pin: Pin, upstream: Upstream) => {
  const pinned = new Map(pin.files.map(({ path, digest }) => [path, digest]))
  const renamed = new Map<string, LoadedFile>()
  const members = upstream.skills.map(({ path, draft }) => {
    const taken = ![undefined, pin].includes(findPin(project, draft.name))
    const fresh = taken ? toName(`${pin.name}-${draft.name}`) : draft.name
    const name = pin.kind === "skill" ? pin.name : (pin.skills?.find((skill) => skill.path === path)?.name ?? fresh)
    const entry = upstream.files.find((file) => file.path === path || file.path === joined(path, draft.card.entry))
    const asPinned = entry && project.fingerprint(entry).digest === pinned.get(entry.path)
    if (entry && !asPinned && (draft.card.frontmatter.name || draft.name) !== name)
      renamed.set(entry.path, { ...entry, bytes: withName(entry.bytes, name) })
    return { name, path }
  })
  return {
    upstream: { ...upstream, files: upstream.files.map((file) => renamed.get(file.path) ?? file) },
    members: pin.kind === "plugin" ? members : undefined,
  }
}

/** Without the scripts that are not held already. */
export const withoutNewScripts = (candidate: Candidate): Candidate => {
  const held = new Set(candidate.base.map(({ path }) => path).filter((path) => !candidate.harmless.has(path)))
  return {
    ...candidate,
    consent: "drop",
    upstream: keeping(candidate.upstream, (file) => held.has(file.path) || !isScript(file)),
  }
}

const harmlessAmong = (files: ReadonlyArray<LoadedFile>): ReadonlySet<string> =>
  new Set(files.filter((file) => !isScript(file)).map(({ path }) => path))

/** Those of a pin's files that the ledger holds. */
const storedOf = ({ files }: Pin) =>
  Effect.map(readBlobs(files.map(({ digest }) => Digest.make(digest))), (stored) =>
    files.flatMap(({ path, digest, executable = false }) => {
      const bytes = stored.get(Digest.make(digest))
      return bytes ? [{ path, executable, bytes }] : []
    }),
  )

/** Asks every source for its newest version. It changes nothing. */
export const findCandidates = Effect.fnUntraced(function* (request: typeof Tracking.Type, scripts?: Consent) {
  const fingerprint = portably(yield* Sha256)
  const project = request.global && !request.project ? undefined : yield* projectAround(request.cwd)
  const catalog = request.project && !request.global ? undefined : yield* currentCatalog
  const candidateOf = Effect.fnUntraced(function* (tracked: Tracked, upstream: Upstream) {
    if (tracked.scope === "project") {
      const { pin } = tracked
      const candidate: Candidate = {
        tracked,
        upstream,
        ...(project && namedAsIn(project, pin, upstream)),
        base: pin.files,
        harmless: harmlessAmong(yield* storedOf(pin)),
        consent: pin.scripts,
      }
      return candidate
    }
    const { kind, record } = tracked.subject
    const base = yield* readBase(kind === "skill" ? (record.upstream ?? record.digest) : record.digest, tracked.name)
    const candidate: Candidate = {
      tracked,
      upstream,
      base: base.map(fingerprint),
      harmless: harmlessAmong(base),
      consent: record.scripts,
    }
    return candidate
  })
  const results = yield* withSources(yield* trackedIn(catalog, project, request.names ?? []), (source, tracked) =>
    Effect.flatMap(
      readUpstream(source, tracked.kind, tracked.scope === "library" ? tracked.subject.record.asked : tracked.name),
      (upstream) => candidateOf(tracked, upstream),
    ),
  )
  const reached = results.flatMap(({ result }) => (Either.isRight(result) ? [result.right] : []))
  const unreachable = results.flatMap(({ item, result }) =>
    Either.isLeft(result) ? [{ ...identify(item), reason: result.left.message }] : [],
  )
  const candidates = reached.map((one) => (one.consent === "drop" && scripts !== "keep" ? withoutNewScripts(one) : one))
  const isNewer = (candidate: Candidate) => describeCandidate(candidate, fingerprint).files.length > 0
  const current = candidates.filter((one) => !isNewer(one)).map(({ tracked }) => identify(tracked))
  return { project, fingerprint, isNewer, newer: candidates.filter(isNewer), current, unreachable }
})
