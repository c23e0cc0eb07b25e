import { useState } from "preact/hooks"
import { Answered, useQuery } from "../backend/query.js"
import { words as historyWords } from "../history/text.js"
import { href, route } from "../shell/route.js"
import { formatMoment } from "../text/format.js"
import { Check } from "../ui/field.js"
import { Empty } from "../ui/notice.js"
import { ItemLink, Split } from "../ui/page.js"
import { VirtualList } from "../ui/virtual-list.js"
import { ProposalDetail } from "./proposal.js"
import { words } from "./text.js"

export const ReviewQueue = () => {
  const [all, setAll] = useState(false)
  const answer = useQuery("reviewList", { all })
  const id = route.value.item
  return (
    <Split
      title={words().title}
      isEmpty={false}
      filters={
        <Check checked={all} onChange={setAll}>
          {words().showClosed}
        </Check>
      }
      detail={id && <ProposalDetail id={id} />}
      unchosen={<Empty icon="check" title={words().unchosen} text={words().about} />}
    >
      <Answered to={answer}>
        {({ required, proposals }) =>
          proposals.length === 0 ? (
            <Empty icon="check" title={words().none} text={required ? words().about : words().notRequired} />
          ) : (
            <VirtualList
              label={words().title}
              items={proposals.toReversed()}
              keyOf={({ id }) => id}
              resetOn={String(all)}
            >
              {({ id, state, first, events, proposer, proposedAt }) => (
                <ItemLink
                  to={href(["review", id])}
                  title={`${historyWords().describe(first)} ${events > 1 ? historyWords().more(events - 1) : ""}`}
                  aside={words().states[state]}
                  text={words().proposedBy(proposer, formatMoment(proposedAt))}
                  off={state !== "open"}
                />
              )}
            </VirtualList>
          )
        }
      </Answered>
    </Split>
  )
}
