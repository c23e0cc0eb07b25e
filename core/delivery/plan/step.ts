import * as Effect from "effect/Effect"
import { type Conflict, mergeFiles, nearest, type Resolution } from "../../files/merge.js"
import { collectionLimits, overLimits } from "../../files/tree/limits.js"
import type { LoadedFile, TreeFile } from "../../files/tree/tree.js"
import { AgentFolders, type Displaced, type Found, type InstallPath, type Rewrite } from "../port.js"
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
  | { readonly bases: ReadonlyArray<ReadonlyArray<LoadedFile>>; readonly prefer: Resolution | undefined }

export interface Request {
  readonly place: InstallPath
  readonly replaceable: Replaceable | undefined
  readonly wanted: FolderContent | undefined
  readonly handling: Handling
  readonly fingerprint: Fingerprint
  /** The addresses of the bundle's places, and whether each still holds it afterwards. */
  readonly siblings: ReadonlyMap<string, boolean>
}

export interface Step {
  readonly place: InstallPath
  readonly rewrite: Rewrite
  readonly displaced: Displaced
  /** Whether anything but Skillbook's own writing is there. */
  readonly touched: boolean
  /** What stops the step, as paths below the place; an empty one is the place itself. */
  readonly blocked: ReadonlyArray<string>
  readonly conflicts: ReadonlyArray<Conflict>
}

export const changesAnything = ({ rewrite, displaced }: Step): boolean =>
  rewrite.put.length + rewrite.remove.length > 0 || rewrite.link !== undefined || displaced.link !== undefined

export const loadAll = (files: ReadonlyArray<TreeFile>, subject: string) =>
  overLimits(subject, files, collectionLimits) ??
  Effect.forEach(files, ({ path, executable, read }) =>
    Effect.map(read, (bytes): LoadedFile => ({ path, executable, bytes })),
  )

const noStep = (place: InstallPath, { kind }: Found): Step => ({
  place,
  rewrite: { found: kind, remove: [], put: [] },
  displaced: { files: [] },
  touched: false,
  blocked: [],
  conflicts: [],
})

const writeWhole = ({ place, wanted }: Request, found: Found): Step => ({
  ...noStep(place, found),
  rewrite: { found: found.kind, remove: [], put: wanted?.files ?? [], link: wanted?.link },
})

const overLink = (request: Request, found: Extract<Found, { kind: "link" }>): Step => {
  const { place, replaceable, wanted, handling, siblings } = request
  const sibling = found.leadsTo === undefined ? undefined : siblings.get(found.leadsTo)
  const isOurs = replaceable?.links.includes(found.target) === true
  // Other tools give several agents one copy through symlinks, which may as well stay.
  if (found.isText && found.target === wanted?.link)
    return { ...writeWhole(request, found), displaced: { files: [], link: found.target } }
  if (wanted && (found.target === wanted.link || sibling)) return { ...noStep(place, found), touched: !isOurs }
  if (isOurs || sibling !== undefined || handling === "force") {
    return { ...writeWhole(request, found), displaced: { files: [], link: found.target }, touched: !isOurs }
  }
  return { ...noStep(place, found), touched: true, blocked: wanted ? [""] : [] }
}

/** A file by which an agent knows a folder for a skill or a plugin. */
const isMark = (path: string) => /^(?:SKILL\.md|\.\w+-plugin\/plugin\.json)$/.test(path)

const overFolder = Effect.fnUntraced(function* (request: Request, found: Extract<Found, { kind: "folder" }>) {
  const { place, replaceable, wanted, handling, fingerprint, siblings } = request
  const written = replaceable?.files ?? []
  const concerned = new Set([...written, ...(wanted?.files ?? [])].map(({ path }) => path))
  const matters = ({ path }: TreeFile) => handling === "force" || concerned.has(path)
  const present = yield* loadAll(found.files.filter(matters), addressOf(place))
  const foreign = [...found.files.filter((file) => !matters(file)).map(({ path }) => path), ...found.others]
  const hashed = present.map(fingerprint)
  const ours = new Set(written.map(({ path, digest }) => digest + path))
  const touched =
    hashed.some(({ path, digest }) => !ours.has(digest + path)) ||
    hashed.length < new Set(written.map(({ path }) => path)).size

  const merging = typeof handling === "object" && wanted && touched && present.length > 0
  const merged = merging
    ? mergeFiles({ base: nearest(handling.bases, present), mine: present, theirs: wanted.files }, handling.prefer)
    : undefined
  const files = merged?.files ?? wanted?.files ?? []
  const target = files.map(fingerprint)
  const takesAll = merging || handling === "force" || handling === "overwrite"
  const plan = planFiles({ wanted: target, found: hashed, replaceable: takesAll ? hashed : written })

  const [put, gone] = [new Set(plan.put), new Set([...plan.put, ...plan.remove])]
  const exact = new Set(target.map(({ path, digest }) => digest + path))
  const staying = hashed.filter(({ path }) => !gone.has(path))
  const blocked = [
    ...plan.blocked,
    // A plugin's folder and a skill's can have one name, and are never mixed.
    ...(wanted && written.length === 0 && siblings.size > 0 && plan.put.some(isMark) ? foreign.filter(isMark) : []),
    ...(wanted?.link === undefined ? inTheWay(foreign, plan.put) : [...foreign, ...staying.map(({ path }) => path)]),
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
    conflicts: merged?.conflicts ?? [],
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
          ? writeWhole(request, found)
          : { ...noStep(request.place, found), touched: true, blocked: request.wanted ? [""] : [] }
  return step
})
