import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { LoadedFile, TreeFile } from "../files/tree/tree.js"
import type { Failed, NotFound, Refused } from "../kernel/errors.js"
import type { HomePath } from "./agents/agents.js"
import type { ChangeNote, ChangeRef, Receipt, StateUpdate, Write, Written } from "./state.js"

/** A place for one skill or plugin. Nothing outside `root` is ever written on its behalf. */
export interface InstallPath {
  /** Absolute: a project, or a folder of the user's. */
  readonly root: string
  /** Relative, with `/` between its parts. */
  readonly path: string
}

export interface FoundFile extends TreeFile {
  /** When it was last written, in milliseconds. */
  readonly modified: number
}

/** `leadsTo` is the absolute path it ends at, unless it is broken. */
export interface Symlink {
  readonly kind: "link"
  readonly target: string
  readonly leadsTo: string | undefined
  /** Set where it is a text file that holds the target, as git writes a symlink with `core.symlinks=false`. */
  readonly isText?: boolean
}

export type Found =
  | { readonly kind: "nothing" | "file" }
  | Symlink
  /** `others` are the symlinks and devices in it, which are never read, followed or replaced. */
  | { readonly kind: "folder"; readonly files: ReadonlyArray<FoundFile>; readonly others: ReadonlyArray<string> }

/** The steps that take a place from what was found to what is wanted, in this order. */
export interface Rewrite {
  readonly found: Found["kind"]
  readonly remove: ReadonlyArray<string>
  readonly put: ReadonlyArray<LoadedFile>
  /** The target of a symlink to leave at the place. */
  readonly link?: string | undefined
}

/** What a rewrite replaces or removes, as it was when the rewrite was planned. */
export interface Displaced {
  readonly files: ReadonlyArray<LoadedFile>
  readonly link?: string | undefined
}

export type DiskRefusal = Refused<"unsafe-path" | "too-large" | "changed-meanwhile">

type Outcome<A> = Effect.Effect<A, DiskRefusal | Failed>

/** What this computer remembers for one library. */
export interface LibraryState {
  readonly written: (subjects: ReadonlyArray<string>) => Outcome<ReadonlyArray<Written>>
  readonly pending: Outcome<ReadonlyArray<Write>>
  /** The first release's state, if that has changed since it was last imported. */
  readonly receipt: Outcome<Receipt | undefined>
  /** All or nothing. */
  readonly save: (update: StateUpdate) => Outcome<void>
}

/** Copies that were once found right. `wanted` is a text that differs whenever what belongs in them does. */
export interface CheckedCopies {
  /** Their places, unless a size or time in them has changed since. */
  readonly unchanged: (wanted: string) => ReadonlyArray<InstallPath> | undefined
  /** For places that were read, and found right, after this was opened. */
  readonly add: (wanted: string, places: ReadonlyArray<InstallPath>) => void
  /** Keeps only those that were added or found unchanged. */
  readonly save: Effect.Effect<void>
}

/** One computer's files. Absolute paths are real ones, with `/` between their parts on every system. */
export interface Disk {
  /** A folder of Skillbook's own, for what it remembers about this computer. */
  readonly state: string
  /** The project that a folder is in: the nearest with a lock file or a repository, else the folder itself. */
  readonly projectOf: (folder: string | undefined) => Outcome<string>
  readonly home: (path: HomePath) => string
  /** Where a path really leads, whether or not its last parts exist. Without `from`, it is relative to the process. */
  readonly resolve: (path: string, from?: string) => Outcome<string>
  /** The names in a folder; undefined if there is no such folder. */
  readonly names: (folder: string) => Outcome<ReadonlyArray<string> | undefined>
  readonly readFile: (path: string) => Outcome<Uint8Array | undefined>
  /** A file of a project as git has it at a ref; undefined if it is not there. */
  readonly readCommitted: (
    root: string,
    ref: string,
    path: string,
  ) => Effect.Effect<Uint8Array | undefined, Failed | NotFound<"not-found">>
  /** Atomic, and refused unless the file still holds `expected`. Without text, the file is removed. */
  readonly writeFile: (place: InstallPath, text: string | undefined, expected: Uint8Array | undefined) => Outcome<void>
  readonly look: (place: InstallPath) => Outcome<Found>
  readonly linkAt: (place: InstallPath) => Outcome<Symlink | undefined>
  /** A new folder appears whole. Each file of an old one is compared with `displaced` and then changes at once. */
  readonly rewrite: (place: InstallPath, steps: Rewrite, displaced: Displaced) => Outcome<void>
  /** Clears what an interrupted write left beside a place. */
  readonly sweep: (place: InstallPath) => Outcome<void>
  /** What events call this computer; undefined until `enrol`, as nothing has been written here before that. */
  readonly machine: Outcome<string | undefined>
  readonly enrol: Outcome<string>
  /** Of one project, or of the user's folders. */
  readonly checkedCopies: (scope: string) => Effect.Effect<CheckedCopies>
  readonly stateOf: (library: string) => LibraryState
  /** Of every library, in the order of their versions. */
  readonly notes: Outcome<ReadonlyArray<ChangeNote>>
  readonly removeNotes: (changes: ReadonlyArray<ChangeRef>) => Outcome<void>
  /** Runs work while no other process or fiber is writing folders. Work that holds this may ask for it again. */
  readonly exclusively: <A, E, R>(work: Effect.Effect<A, E, R>) => Effect.Effect<A, E | Failed, R>
}

export class AgentFolders extends Context.Tag("skillbook/AgentFolders")<AgentFolders, Disk>() {}
