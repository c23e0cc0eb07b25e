import * as Effect from "effect/Effect"
import { type Conflict, mergeFiles, nearest, type Side } from "../../files/merge.js"
import { overLimits } from "../../files/tree/limits.js"
import type { LoadedFile, TreeFile } from "../../files/tree/tree.js"
import { AgentFolders, type Found, type InstallPath, type Rewrite } from "../port.js"
import { inTheWay, planFiles } from "./files.js"
import type { Fingerprint } from "./fingerprints.js"
import { addressOf, type FolderContent, type Replaceable } from "./layout.js"

/** What becomes of the user's work at a place. Only the first may be used without a swap in the ledger. */
export type Handling =
  /** An edit stays, and blocks the step if its file has to change. */
  | "spare"
  /** Any edit blocks the step. */
  | "insist"
  /** Edits are replaced; added files stay. */
  | "overwrite"
  /** Whatever is there is replaced. */
  | "force"
  /** Edits to whichever of `bases` is there are carried over. */
  | { readonly bases: ReadonlyArray<ReadonlyArray<LoadedFile>>; readonly prefer: Side | undefined }

export interface Request {
  readonly place: InstallPath
  readonly claim: Replaceable | undefined
  readonly wanted: FolderContent | undefined
  readonly handling: Handling
  readonly fingerprint: Fingerprint
  /** The addresses of the bundle's places, and whether each still holds it afterwards. */
  readonly siblings: ReadonlyMap<string, boolean>
}

export interface Step {
  readonly place: InstallPath
  readonly rewrite: Rewrite
  /** What the rewrite replaces or removes. */
  readonly displaced: { readonly files: ReadonlyArray<LoadedFile>; readonly link?: string | undefined }
  /** Whether anything but Skillbook's own writing is there. */
  readonly touched: boolean
  /** What stops the step, as paths below the place; an empty one is the place itself. */
  readonly blocked: ReadonlyArray<string>
  readonly conflicts: ReadonlyArray<Conflict>
}

export const changesAnything = ({ rewrite, displaced }: Step): boolean =>
  rewrite.put.length + rewrite.remove.length > 0 || rewrite.link !== undefined || displaced.link !== undefined

export const loadAll = (files: ReadonlyArray<TreeFile>, subject: string) =>
  overLimits(subject, files) ??
  Effect.forEach(files, ({ path, executable, read }) =>
    Effect.map(read, (bytes): LoadedFile => ({ path, executable, bytes })),
  )

const idle = (place: InstallPath, { kind }: Found): Step => ({
  place,
  rewrite: { found: kind, remove: [], put: [] },
  displaced: { files: [] },
  touched: false,
  blocked: [],
  conflicts: [],
})

const afresh = ({ place, wanted }: Request, found: Found): Step => ({
  ...idle(place, found),
  rewrite: { found: found.kind, remove: [], put: wanted?.files ?? [], link: wanted?.link },
})

const overLink = (request: Request, found: Extract<Found, { kind: "link" }>): Step => {
  const { place, claim, wanted, handling, siblings } = request
  const sibling = found.leadsTo === undefined ? undefined : siblings.get(found.leadsTo)
  const claimed = claim?.links.includes(found.target) === true
  // Other tools give several agents one copy through symlinks, which may as well stay.
  if (wanted && (found.target === wanted.link || sibling)) return { ...idle(place, found), touched: !claimed }
  if (claimed || sibling !== undefined || handling === "force") {
    return { ...afresh(request, found), displaced: { files: [], link: found.target }, touched: !claimed }
  }
  return { ...idle(place, found), touched: true, blocked: wanted ? [""] : [] }
}

const overFolder = Effect.fnUntraced(function* (request: Request, found: Extract<Found, { kind: "folder" }>) {
  const { place, claim, wanted, handling, fingerprint } = request
  const claimed = claim?.files ?? []
  const concerned = new Set([...claimed, ...(wanted?.files ?? [])].map(({ path }) => path))
  const matters = ({ path }: TreeFile) => handling === "force" || concerned.has(path)
  const present = yield* loadAll(found.files.filter(matters), addressOf(place))
  const strangers = [...found.files.filter((file) => !matters(file)).map(({ path }) => path), ...found.others]
  const stamps = present.map(fingerprint)
  const ours = new Set(claimed.map(({ path, digest }) => digest + path))
  const touched = stamps.some(({ path, digest }) => !ours.has(digest + path)) || stamps.length < claimed.length

  const merging = typeof handling === "object" && wanted && touched && present.length > 0
  const merged = merging
    ? mergeFiles({ base: nearest(handling.bases, present), mine: present, theirs: wanted.files }, handling.prefer)
    : undefined
  const files = merged?.files ?? wanted?.files ?? []
  const target = files.map(fingerprint)
  const takesAll = merging || handling === "force" || handling === "overwrite"
  const plan = planFiles({ wanted: target, found: stamps, replaceable: takesAll ? stamps : claimed })

  const [put, gone] = [new Set(plan.put), new Set([...plan.put, ...plan.remove])]
  const exact = new Set(target.map(({ path, digest }) => digest + path))
  const staying = stamps.filter(({ path }) => !gone.has(path))
  const blocked = [
    ...plan.blocked,
    ...(wanted?.link === undefined
      ? inTheWay(strangers, plan.put)
      : [...strangers, ...staying.map(({ path }) => path)]),
    ...(handling === "insist"
      ? staying.filter(({ path, digest }) => !exact.has(digest + path)).map(({ path }) => path)
      : []),
  ]
  return {
    place,
    rewrite: {
      found: "folder",
      remove: plan.remove,
      put: files.filter(({ path }) => put.has(path)),
      link: wanted?.link,
    },
    displaced: { files: present.filter(({ path }) => gone.has(path)) },
    touched,
    blocked: [...new Set(blocked)],
    conflicts: merging && handling.prefer ? [] : (merged?.conflicts ?? []),
  } satisfies Step
})

/** Looks at a place and works out how to bring it to what is wanted. It writes nothing. */
export const planStep = Effect.fnUntraced(function* (request: Request) {
  const found = yield* (yield* AgentFolders).look(request.place)
  const step: Step =
    found.kind === "folder"
      ? yield* overFolder(request, found)
      : found.kind === "link"
        ? overLink(request, found)
        : found.kind === "nothing"
          ? afresh(request, found)
          : { ...idle(request.place, found), touched: true, blocked: request.wanted ? [""] : [] }
  return step
})
