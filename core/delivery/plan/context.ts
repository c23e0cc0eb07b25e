import * as Effect from "effect/Effect"
import { Sha256 } from "../../kernel/digest.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import type { Project } from "../lock/open-project.js"
import { BlobCollector } from "./blob-collector.js"

/** What a command planned for, whether or not that took an event. It fails unless all of it gets written. */
export class Planned {
  /** By `subjectKey`. */
  readonly subjects = new Set<string>()
  /** By `keyOf`. */
  readonly pins = new Set<string>()
  project: Project | undefined
}

/** What a decision about folders works with. */
export interface PlanContext {
  readonly catalog: Catalog
  readonly machine: string
  readonly collector: BlobCollector
  readonly planned: Planned
}

export const planContext = (catalog: Catalog, machine: string, planned = new Planned()) =>
  Effect.map(Sha256, (sha256): PlanContext => ({ catalog, machine, planned, collector: new BlobCollector(sha256) }))
