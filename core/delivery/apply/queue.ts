import { plugins } from "../../catalog/plugin/tables.js"
import { RevocationLifted, SkillRevoked } from "../../catalog/revocation/events.js"
import { pluginSwitches, skillSwitches, skills } from "../../catalog/skill/tables.js"
import type { Digest } from "../../kernel/digest.js"
import type { Fact } from "../../ledger/events/definition.js"
import { project } from "../../ledger/rows/project.js"
import { LinkChanged, PinChanged, type Swap } from "../events.js"
import { keyOf } from "../lock/pin.js"
import { keyOfLink, partsOf, pluginKey, type Subject, subjectKey } from "../plan/subject.js"
import type { ChangeRef, LinkWrite, PinWrite, Write } from "../state.js"

/** The subjects whose rows an event writes. */
export const subjectsChangedBy = (fact: Fact): ReadonlyArray<string> =>
  project(fact).flatMap((write) => {
    if (write.op === "clear") return []
    const idsIn = (...tables: ReadonlyArray<{ readonly prefix: string }>) =>
      tables.flatMap(({ prefix }) =>
        write.key.startsWith(prefix) ? decodeURIComponent(write.key.slice(prefix.length)) : [],
      )
    return [...idsIn(skills, skillSwitches), ...idsIn(plugins, pluginSwitches).map(pluginKey)]
  })

export const revokedNamesIn = (facts: ReadonlyArray<Fact>): ReadonlyArray<string> =>
  facts.flatMap((fact) => (SkillRevoked.is(fact) || RevocationLifted.is(fact) ? [fact.data.name] : []))

/** A revocation goes by name, and writes no row of a plugin whose skill was off already. */
export const pluginsHolding = (subjects: Iterable<Subject>, names: ReadonlyArray<string>): ReadonlyArray<string> =>
  [...subjects]
    .filter((subject) => partsOf(subject).some(({ name, asked }) => names.includes(name) || names.includes(asked)))
    .map(subjectKey)

interface Options {
  readonly erased?: ReadonlyArray<Digest>
  /** Whether this process has just committed the change. */
  readonly isNew?: boolean
}

/**
 * The writes still to make: one for each pin and each subject. A command plans from what is on disk, so its write
 * replaces an unfinished one. Undo does not look, so its swaps follow the unfinished ones.
 */
export class WriteQueue {
  readonly pins = new Map<string, PinWrite>()
  readonly links = new Map<string, LinkWrite>()
  /** The writes of the change that this process has just committed, unless they continue an unfinished one. */
  readonly untried = new Set<Write>()

  constructor(
    private readonly machine: string,
    unfinished: ReadonlyArray<Write> = [],
  ) {
    for (const write of unfinished) {
      if ("project" in write) this.pins.set(`${keyOf(write)} ${write.project}`, write)
      else this.links.set(write.subject, write)
    }
  }

  get all(): ReadonlyArray<Write> {
    return [...this.pins.values(), ...this.links.values()]
  }

  addChange(change: ChangeRef, facts: ReadonlyArray<Fact>, isNew = false): void {
    const erased = facts.flatMap(({ definition, data }) => definition.erases?.(data) ?? [])
    for (const fact of facts) {
      for (const subject of subjectsChangedBy(fact)) this.addSubject(change, subject, { erased, isNew })
      if (PinChanged.is(fact) && fact.data.machine === this.machine) this.#addPin(change, fact.data, isNew)
      if (LinkChanged.is(fact) && fact.data.machine === this.machine) {
        const { action, swaps, targets } = fact.data
        const subject = keyOfLink(fact.data.subject)
        const earlier = action === "undo" ? (this.links.get(subject)?.swaps ?? []) : []
        const folders = targets.from.map(({ folder }) => folder)
        this.addSubject(change, subject, { erased, isNew }, folders, [...earlier, ...swaps])
      }
    }
  }

  addSubject(
    change: ChangeRef,
    subject: string,
    { erased = [], isNew = false }: Options,
    folders: ReadonlyArray<string> = [],
    swaps?: ReadonlyArray<Swap>,
  ): void {
    const old = this.links.get(subject)
    const isSameChange = old?.change.hash === change.hash
    const write = {
      change,
      subject,
      folders: [...new Set([...(old?.folders ?? []), ...folders])],
      erased: !old || old.erased === erased ? erased : [...old.erased, ...erased],
      swaps: swaps ?? (isSameChange ? old.swaps : []),
    }
    this.links.set(subject, write)
    if (isNew && (!old || this.untried.has(old))) this.untried.add(write)
  }

  #addPin(change: ChangeRef, { project, kind, name, action, lock, swaps }: PinChanged, isNew: boolean): void {
    const id = `${keyOf({ kind, name })} ${project}`
    const old = action === "undo" ? this.pins.get(id) : undefined
    const write = {
      change,
      project,
      kind,
      name,
      action,
      lock: { from: [...(old?.lock.from ?? []), lock.from], to: lock.to },
      swaps: [...(old?.swaps ?? []), ...swaps],
    }
    this.pins.set(id, write)
    if (isNew) this.untried.add(write)
  }
}
