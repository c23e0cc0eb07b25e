import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Tree } from "../files/tree/tree.js"
import type { Warning } from "../kernel/errors.js"
import type { Origin } from "../kernel/origin.js"
import type { Progress } from "../kernel/progress.js"
import type { SourceError } from "./errors.js"
import type { Upload } from "./upload.js"

export type SourceRequest =
  /** What the user typed: a path, a URL or `owner/repo`. */
  | { readonly typed: string; readonly ref?: string | undefined }
  | Upload
  /** A recorded place: at its commit if it has one, else wherever its ref is now. `sha256` pins a URL's bytes. */
  | { readonly origin: Origin; readonly sha256?: string | undefined }

export interface OpenSource {
  /** Rooted at `origin`. A lone Markdown file is a tree of one `SKILL.md`, whatever it was called. */
  readonly tree: Tree
  readonly origin: Origin
  /** Whether this was a lone file, whose companions could not come with it. */
  readonly lone: boolean
  /** The size of the archive, where the source was one that holds just this tree. */
  readonly archiveBytes?: number | undefined
  /** The skill that the address itself selects, as `owner/repo@skill` does. */
  readonly skill?: string | undefined
  readonly warnings: ReadonlyArray<Warning>
}

/** Reads from wherever this host can and may. The tree stays readable until the scope closes. */
export class Sources extends Context.Tag("skillbook/Sources")<
  Sources,
  { readonly open: (request: SourceRequest) => Effect.Effect<OpenSource, SourceError, Progress | Scope.Scope> }
>() {}
