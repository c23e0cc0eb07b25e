import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { readBase } from "../../catalog/content.js"
import { toName } from "../../catalog/skill/name.js"
import { isScript } from "../../catalog/skill/read/scripts.js"
import { withName } from "../../catalog/skill/rename.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import type { Consent } from "../../install/consent.js"
import { Digest, Sha256 } from "../../kernel/digest.js"
import { Refused, remedy } from "../../kernel/errors.js"
import { samePlace, sourceRef, teamOf } from "../../kernel/origin.js"
import { readBlobs } from "../../ledger/library.js"
import { obtain } from "../lock/obtain.js"
import { forEachSource } from "../lock/open-origins.js"
import { findPin, type Project } from "../lock/open-project.js"
import type { Member, Pin } from "../lock/pin.js"
import { keeping, type Upstream } from "../lock/upstream.js"
import { below, joined } from "../paths.js"
import type { HashedFile } from "../plan/files.js"
import { type Fingerprint, portably } from "../plan/fingerprints.js"
import { checkSource } from "./check-source.js"
import { asTracked, findInstalled, type Installed, identify, type Scope, type Tracked } from "./installed.js"
import type { Packages } from "./packages.js"
import type { Checked, Explained, Newer, NewSkill, Unchecked } from "./report.js"
import { reportedGone } from "./reported-gone.js"

const whySourceless = ({ from }: Installed) => (teamOf({ origin: from }) ? "followed" : from ? "uploaded" : "no-source")

/** A source's newest version, as it would be held. */
export interface Candidate {
  readonly tracked: Tracked
  readonly upstream: Upstream
  /** Its files as the source gives them, before any is renamed or left out. */
  readonly offered: Upstream["files"]
  /** A pinned plugin's skills. */
  readonly members?: ReadonlyArray<Member> | undefined
  /** What the source gave last time. */
  readonly base: ReadonlyArray<HashedFile>
  /** The paths in `base` that were no script. A shebang or an execute bit can make one of any. */
  readonly harmless: ReadonlySet<string>
  readonly consent: Consent | undefined
}

export const describeCandidate = ({ tracked, upstream, base }: Candidate, fingerprint: Fingerprint): Newer => {
  const [old, next] = [
    new Map(base.map((file) => [file.path, file])),
    new Map(upstream.files.map((file) => [file.path, fingerprint(file)])),
  ]
  const files = [...new Set([...old.keys(), ...next.keys()])].sort().flatMap((path): Newer["files"] => {
    const [a, b] = [old.get(path), next.get(path)]
    return a?.digest === b?.digest && !a?.executable === !b?.executable
      ? []
      : [{ path, change: a && b ? "changed" : b ? "added" : "removed" }]
  })
  const { plugin, skills } = upstream
  const version = tracked.kind === "runnable" ? skills[0]?.draft.card.frontmatter.version : plugin?.draft.version
  const moved = !samePlace(tracked.origin, upstream.origin)
  const name = tracked.kind === "skill" ? skills[0]?.draft.name : undefined
  // A pin does not record the name that it came with, so it cannot tell a new rename from an old one.
  const renamed = name !== undefined && name !== tracked.asked && (moved || tracked.scope === "library")
  return {
    ...identify(tracked),
    from: tracked.from?.commit,
    to: upstream.origin.commit,
    files,
    ...(typeof version === "string" && { version }),
    ...(moved && { movedTo: sourceRef(upstream.origin) }),
    ...(renamed && { renamedTo: name }),
  }
}

/** A pin's skills keep the names that they have in the project. */
const namedAsIn = (project: Project, pin: Pin, upstream: Upstream) => {
  const pinned = new Map(pin.files.map(({ path, digest }) => [path, digest]))
  const renamed = new Map<string, LoadedFile>()
  const memberName = (path: string, asked: string) =>
    pin.skills?.find((skill) => skill.path === path)?.name ??
    ([undefined, pin].includes(findPin(project, asked)) ? asked : toName(`${pin.name}-${asked}`))
  // A skill that another plugin brought was pinned as files only.
  const isCopy = ({ path, draft }: Upstream["skills"][number]) => {
    const entry = upstream.files.find((file) => file.path === joined(path, draft.card.entry))
    const isSame = entry && project.fingerprint(entry).digest === pinned.get(entry.path)
    return isSame && pin.skills?.every((skill) => skill.path !== path)
  }
  const members = upstream.skills
    .filter((skill) => !isCopy(skill))
    .map(({ path, draft }) => {
      const name = pin.kind === "skill" ? pin.name : memberName(path, draft.name)
      const entry = upstream.files.find((file) => file.path === path || file.path === joined(path, draft.card.entry))
      const asPinned = entry && project.fingerprint(entry).digest === pinned.get(entry.path)
      if (entry && !asPinned && !pin.layout && (draft.card.frontmatter.name || draft.name) !== name)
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

/** What the source gave last time, as far as the library holds it. */
const storedBase = (tracked: Tracked) => {
  if (tracked.scope === "project") return storedOf(tracked.pin)
  const list = tracked.kind === "plugin" ? undefined : tracked.record.upstream
  return readBase(list ?? tracked.record.digest, tracked.name)
}

const newInPlugin = ({ tracked, upstream, base }: Candidate): ReadonlyArray<NewSkill> =>
  (tracked.kind === "plugin" ? upstream.skills : [])
    .filter(({ path }) => !base.some((file) => below(path, file.path) !== undefined))
    .map(({ draft }) => ({
      name: draft.name,
      source: sourceRef(tracked.origin),
      since: tracked.from?.commit,
      plugin: tracked.name,
    }))

/** Asks every source for its newest version. It changes nothing. */
export const findCandidates = Effect.fnUntraced(function* <R>(
  request: Scope & { readonly scripts?: Consent | undefined; readonly dryRun?: boolean | undefined },
  packages: Packages<R>,
) {
  const { names = [], scripts, dryRun = false } = request
  const fingerprint = portably(yield* Sha256)
  const { project, installed } = yield* findInstalled(request)
  const tracked = installed.flatMap((one) => asTracked(one) ?? [])
  const sourceless = installed.filter((one) => !asTracked(one))
  const trackedNames = new Set(tracked.map(({ name }) => name))
  const lacking = names.length > 0 && sourceless.find(({ name }) => !trackedNames.has(name))
  if (lacking) {
    const [{ name, kind }, team] = [lacking, teamOf({ origin: lacking.from })]
    if (team) {
      const message = `${name} belongs to ${team}, which you follow, and changes only with it.`
      const remedies = [remedy("get what is new", "refreshTeams")]
      return yield* new Refused({ code: "invalid-input", message, facts: { name, team }, remedies })
    }
    return yield* new Refused({
      code: "invalid-input",
      message: `${name} has no source here to be updated from, so it was not checked.`,
      facts: { name },
      remedies: kind === "skill" ? [remedy("give it one", "track", { source: null, names: [name] })] : [],
    })
  }

  const candidateOf = Effect.fnUntraced(function* (tracked: Tracked, upstream: Upstream) {
    const stored = yield* storedBase(tracked)
    const own =
      tracked.scope === "project"
        ? {
            ...(project && namedAsIn(project, tracked.pin, upstream)),
            base: tracked.pin.files,
            consent: tracked.pin.scripts,
          }
        : { base: stored.map(fingerprint), consent: tracked.record.scripts }
    const candidate: Candidate = { tracked, upstream, offered: upstream.files, harmless: harmlessAmong(stored), ...own }
    return candidate.consent === "drop" && scripts !== "keep" ? withoutNewScripts(candidate) : candidate
  })
  const isNewer = (candidate: Candidate) => {
    const [{ tracked }, { files, movedTo, version }] = [candidate, describeCandidate(candidate, fingerprint)]
    // A marketplace can give a plugin a version without changing a file of it.
    const held = tracked.scope === "library" && tracked.kind === "plugin" ? tracked.record.version : version
    return files.length > 0 || movedTo !== undefined || (version ?? held) !== held
  }
  const lastFiles = Effect.fnUntraced(function* (one: Tracked) {
    const [obtained] = project && one.scope === "project" ? yield* obtain(project, new Map(), [one.pin], true) : []
    return obtained?.base ?? (yield* storedBase(one))
  })

  const outcomes = new Map<Tracked, Either.Either<Candidate | "current" | "gone", Explained>>()
  const fresh = yield* forEachSource(
    tracked,
    Effect.fnUntraced(function* (source, group) {
      const checking = { packages, dryRun, findNew: names.length === 0, lastFiles }
      const { findings, fresh } = yield* checkSource<R | Effect.Effect.Context<ReturnType<typeof lastFiles>>>(
        source,
        group,
        checking,
      )
      for (const [one, found] of findings) {
        const candidate = Either.isRight(found) && found.right && (yield* candidateOf(one, found.right))
        const outcome = Either.mapBoth(found, {
          onLeft: ({ message, remedies }) => ({ ...identify(one), reason: message, remedies }),
          onRight: () => (!candidate ? "gone" : isNewer(candidate) ? candidate : "current"),
        })
        outcomes.set(one, outcome)
      }
      return fresh
    }),
  )

  const outcomeOf = (one: Tracked) => outcomes.get(one) ?? Either.right(undefined)
  const those = (outcome: string) => tracked.filter((one) => Either.getOrUndefined(outcomeOf(one)) === outcome)
  const newer = tracked.map((one) => Either.getOrUndefined(outcomeOf(one))).filter((one) => typeof one === "object")
  const gone = yield* reportedGone(those("gone"), project)
  const unchecked = [
    ...sourceless.map((one) => [one, whySourceless(one)] as const),
    ...gone.known.map((one) => [one, "gone"] as const),
  ].map(([{ name, kind, scope }, reason]): Unchecked => ({ name, kind, scope, reason }))
  const allNew = [...newer.flatMap(newInPlugin), ...fresh.flat()]
  const checked: Checked = {
    current: those("current").map(identify),
    unreachable: tracked.map(outcomeOf).flatMap((outcome) => (Either.isLeft(outcome) ? [outcome.left] : [])),
    unchecked,
    gone: gone.unreported.map(identify),
    new: [...new Map(allNew.map((one) => [`${one.name} ${one.source}`, one])).values()],
  }
  return { project, fingerprint, isNewer, newer, checked, markReported: gone.markReported }
})
