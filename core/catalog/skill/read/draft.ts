import type { LoadedFile } from "../../../files/tree/tree.js"
import type { Warning } from "../../../kernel/errors.js"
import type { Card } from "../card.js"

/** A skill that has been read and checked, and is not yet in a library. */
export interface Draft {
  readonly kind: "skill" | "command" | "runnable"
  /** The name it asks for, already in the library's form. */
  readonly name: string
  /** The slash command it asks for: its own choice, `/<name>` if undefined, none if null. */
  readonly command: string | null | undefined
  readonly card: Card
  /** Relative to the skill's folder, the entry among them. */
  readonly files: ReadonlyArray<LoadedFile>
  readonly warnings: ReadonlyArray<Warning>
}
