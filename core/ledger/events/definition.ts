import type * as Schema from "effect/Schema"
import type { Access, Actor } from "../../kernel/caller.js"
import type { Digest } from "../../kernel/digest.js"
import type { Remedy } from "../../kernel/errors.js"
import type { Write } from "../rows/table.js"

/** What happened, before the ledger adds when, by whom and in which change. */
export interface Fact<Type extends string = string, Data = unknown> {
  readonly type: Type
  readonly data: Data
  readonly definition: EventDefinition
}

/** A fact as the ledger holds it. */
export type Event<Of extends EventDefinition = EventDefinition> = FactOf<Of> & {
  readonly position: number
  readonly stream: string
  readonly version: number
  readonly change: string
  readonly time: string
  readonly actor: Actor
  /** The hash of the event before it in its stream. */
  readonly previous: string | null
}

/** The facts that take one back, or why it is final. With none, the event only records something. */
export type Opposite = ReadonlyArray<Fact> | { readonly final: string; readonly remedies?: ReadonlyArray<Remedy> }

/** An event in words. `names` are the skills and plugins by which the log finds it. */
export interface Description {
  readonly summary: string
  readonly names: ReadonlyArray<string>
}

export interface SkillVersion {
  readonly id: string
  readonly name: string
  readonly digest: Digest
}

interface Rules<Data> {
  /** Whether it describes the library, and so may travel to another machine, or this machine's use of it. */
  readonly scope: "library" | "machine"
  /** What undoing it needs. `admin` for whatever grants rights, runs programs or writes outside the library. */
  readonly undoAccess: Access
  /** Whether a build that does not know this event may still write to its stream. */
  readonly skippable?: boolean
  /** Whether it takes effect at once where review is required: it only takes away, or leaves the library as it is. */
  skipsReview?(data: Data): boolean
  /** Events record outcomes, so this needs no earlier state. */
  project(data: Data): ReadonlyArray<Write>
  opposite(data: Data): Opposite
  describe(data: Data): Description
  /** The ids of the skills or changes that it concerns without writing their rows. The log finds it by these too. */
  concerns?(data: Data): ReadonlyArray<string>
  /** The blobs that it erased for good. */
  erases?(data: Data): ReadonlyArray<Digest>
  /** The name of the skill that the one it creates is a copy of. A purge of the original names the copy. */
  copies?(data: Data): string | undefined
  /** The skill or plugin whose files it stored on their way to or from a folder. A purge of that erases them. */
  delivers?(data: Data): { readonly kind: "skill" | "plugin"; readonly name: string }
  /** The text that a model was given, of one version of a skill or of the index. A purge of the skill erases it. */
  serves?(data: Data): { readonly text: Digest; readonly of: SkillVersion | "index" } | undefined
}

export interface EventDefinition<Type extends string = string, Data = unknown> extends Rules<Data> {
  readonly _tag: "EventDefinition" | "UnknownEvent"
  readonly type: Type
  /** Plain JSON, the same encoded as decoded. */
  readonly data: Schema.Schema.AnyNoContext
  make(data: Data): Fact<Type, Data>
  is(fact: Fact): fact is Fact<Type, Data>
}

export type FactOf<Of> = Of extends EventDefinition<infer Type, infer Data> ? Fact<Type, Data> : never
export type DataOf<Of extends EventDefinition> = FactOf<Of>["data"]

/** All that there is to say about an event. Export it from a module that `app/definitions.ts` lists. */
export const defineEvent =
  <Type extends string, Data, Json>(type: Type, data: Schema.Schema<Data, Json>) =>
  (rules: Rules<Data>): EventDefinition<Type, Data> => {
    const definition: EventDefinition<Type, Data> = {
      _tag: "EventDefinition",
      type,
      data,
      ...rules,
      make: (data) => ({ type, data, definition }),
      is: (fact): fact is Fact<Type, Data> => fact.definition === definition,
    }
    return definition
  }

export const describe = ({ definition, data }: Fact): Description => definition.describe(data)

/** Whether a newer build wrote it, in a form that this one cannot read. */
export const isUnknown = ({ definition }: Fact): boolean => definition._tag === "UnknownEvent"
