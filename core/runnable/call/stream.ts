import { segment } from "../../ledger/rows/table.js"

/** Each owner's calls have a prefix of their own, as their threads do. */
export const callPrefix = (owner: string | undefined) => `calls/${segment(owner ?? "")}/`

/** Calls stay out of the catalog, and spread over a few streams so that simultaneous ones seldom conflict. */
export const callStream = (owner: string | undefined, traceId: string) => callPrefix(owner) + traceId.slice(-1)
