// The shape and place of the totals of use. The quick reads import this, so it imports no Schema.

/** A row of the stream INDEXES. A change to what is counted needs a new number here. */
export const TOTALS = "use-1/totals"

export const USE_TYPES = ["SkillLoadedInThread", "CommandRunInThread", "SkillUsedInAgent", "SkillInvoked"]

export interface Counts {
  readonly loads: number
  readonly commands: number
  readonly calls: number
  readonly firstUsedAt: string | null
  readonly lastUsedAt: string | null
}

export interface Totals {
  /** Of the last event that is counted. */
  readonly position: number
  /** By the skill's id. */
  readonly skills: Readonly<Record<string, Counts>>
  /** Uses by `DAY AGENT`. */
  readonly days: Readonly<Record<string, number>>
}

export const NO_TOTALS: Totals = { position: 0, skills: {}, days: {} }
