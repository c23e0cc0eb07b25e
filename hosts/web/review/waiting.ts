import { call } from "../backend/library.js"
import { useRead } from "../backend/query.js"
import { mayReview } from "../backend/rights.js"

/** How many proposals are open. Undefined where review plays no part, or the user has none in it. */
export const useWaitingProposals = () => {
  const allowed = mayReview()
  const { data } = useRead(`review ${allowed}`, async () => (allowed ? call("reviewList", {}) : undefined))
  return data && (data.required || data.proposals.length > 0) ? data.proposals.length : undefined
}
