import { useWaitingProposals } from "../review/waiting.js"

/** For the places that not every library or token has: whether each is offered, or how many things wait there. */
export const useOffered = (): Readonly<Record<string, boolean | number>> => ({
  review: useWaitingProposals() ?? false,
})
