import type { Catalog } from "../../ledger/rows/rows.js"
import type { Need } from "../../ledger/rows/table.js"
import { toName, withSuffix } from "./name.js"
import { commandFor, type PreparedSkill } from "./prepared-skill.js"
import type { Skill } from "./skill.js"
import { skillsByName } from "./tables.js"

/** All that the rules of names need of the catalog. */
export type NameIndex = Pick<Catalog, "find">

export interface Conflict {
  /** The name or slash command that is taken. */
  readonly taken: string
  readonly holder: Skill
  /** The other skill of the same source that wants it, if that is the cause. */
  readonly rival?: PreparedSkill | undefined
}

/** The names and slash commands in use: the catalog's, and those that one decision takes and releases. */
export class Names {
  readonly #changed = new Map<string, Skill | undefined>()

  constructor(private readonly index: NameIndex) {}

  take(skill: Skill): void {
    for (const name of skillsByName.valuesOf(skill)) this.#changed.set(name, skill)
  }

  release(skill: Skill): void {
    for (const name of skillsByName.valuesOf(skill)) this.#changed.set(name, undefined)
  }

  /** The skill, other than `self`, that holds this name or command. */
  conflict(name: string, command: string | null, self?: Skill): Conflict | undefined {
    for (const taken of command ? [name, command] : [name]) {
      const holder = this.#holderOf(taken)
      if (holder && holder.id !== self?.id) return { taken, holder }
    }
    return undefined
  }

  /** The first free name of: its own, `<plugin>-<name>`, then numbered ones. A taken command falls back to `/<name>`. */
  free({ asked, plugin, command: wanted }: PreparedSkill): Pick<Skill, "name" | "command"> {
    const preferred = plugin ? [asked, toName(`${plugin.id}-${asked}`)] : [asked]
    for (let n = 0; ; n++) {
      const name = preferred[n] ?? withSuffix(asked, n - preferred.length + 2)
      const command = commandFor(wanted && this.#holderOf(wanted) ? undefined : wanted, name)
      if (!this.conflict(name, command)) return { name, command }
    }
  }

  #holderOf(name: string): Skill | undefined {
    return this.#changed.has(name) ? this.#changed.get(name) : this.index.find(skillsByName, name)[0]
  }
}

/**
 * Steps of a selection that read what a pure decision looks up. Which name it tries next depends on which were taken,
 * so it is run until it asks for nothing unread.
 */
export function* rowsLookedUpBy(
  decide: (index: NameIndex) => unknown,
): Generator<ReadonlyArray<Need>, Catalog, Catalog> {
  let rows = yield []
  while (true) {
    const unread: Array<Need> = []
    decide({
      find: (index, value) => {
        const need = index.where(value)
        if (rows.covers(need)) return rows.find(index, value)
        unread.push(need)
        return []
      },
    })
    if (unread.length === 0) return rows
    rows = yield unread
  }
}
