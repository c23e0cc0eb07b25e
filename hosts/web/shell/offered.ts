import { call, isServed } from "../backend/library.js"
import { useRead } from "../backend/query.js"
import { isAtHome, mayReview } from "../backend/rights.js"

const waitingProposals = async () => {
  const { required, proposals } = await call("reviewList", {})
  return (required || proposals.length > 0) && proposals.length
}

const openClashes = async () => {
  const { remote, conflicts } = await call("syncState", {})
  return (remote !== null || conflicts.length > 0) && conflicts.length
}

const useCount = (applies: boolean, read: () => Promise<number | false>) =>
  useRead(String(applies), async () => applies && read()).data ?? false

/** For the places that not every library or token has: whether each is offered, or how many things wait there. */
export const useOffered = (): Readonly<Record<string, boolean | number>> => ({
  agents: isAtHome(),
  updates: isAtHome(),
  sync: useCount(isServed(), openClashes),
  review: useCount(mayReview(), waitingProposals),
})
