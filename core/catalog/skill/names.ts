import type { Conflict } from "./admit.js"
import { toName, withSuffix } from "./name.js"
import { commandFor, type PreparedSkill } from "./prepared-skill.js"
import type { Skill } from "./skill.js"

/** The names and slash commands in use, while one decision hands out more. */
export class Names {
  // A command starts with a slash and a name never does, so one map holds both.
  readonly #holders = new Map<string, Skill>()

  constructor(skills: Iterable<Skill>) {
    for (const skill of skills) this.take(skill)
  }

  take(skill: Skill): void {
    this.#holders.set(skill.name, skill)
    if (skill.command) this.#holders.set(skill.command, skill)
  }

  release(skill: Skill): void {
    this.#holders.delete(skill.name)
    if (skill.command) this.#holders.delete(skill.command)
  }

  /** What stands in the way of this name and command, `self` apart. */
  conflict(name: string, command: string | null, self?: Skill): Conflict | undefined {
    for (const taken of command ? [name, command] : [name]) {
      const holder = this.#holders.get(taken)
      if (holder && holder.id !== self?.id) return { taken, holder }
    }
    return undefined
  }

  /** The first free name of: its own, `<plugin>-<name>`, then numbered ones. A taken command falls back to `/<name>`. */
  free({ asked, plugin, command: wish }: PreparedSkill): Pick<Skill, "name" | "command"> {
    const preferred = plugin ? [asked, toName(`${plugin.id}-${asked}`)] : [asked]
    for (let n = 0; ; n++) {
      const name = preferred[n] ?? withSuffix(asked, n - preferred.length + 2)
      const command = commandFor(wish && this.#holders.has(wish) ? undefined : wish, name)
      if (!this.conflict(name, command)) return { name, command }
    }
  }
}
