import { useState } from "preact/hooks"
import type { Output } from "../backend/backend.js"
import { Answered, useQuery } from "../backend/query.js"
import { href, route } from "../shell/route.js"
import { formatMoment } from "../text/format.js"
import { SearchBox } from "../ui/field.js"
import { matching } from "../ui/matching.js"
import { Empty, NoMatch } from "../ui/notice.js"
import { DetailHead, ItemLink, Split } from "../ui/page.js"
import { Plain } from "../ui/plain.js"
import { common } from "../ui/text.js"
import { VirtualList } from "../ui/virtual-list.js"
import { words } from "./text.js"

const MOST_THREADS = 1000

const Step = ({ entry }: { entry: Output<"threadShow">["entries"][number] }) => (
  <li class="moment stack tight">
    <div>
      <p>
        {entry.reload ? words().reloaded : words().steps[entry.type]} <strong>{entry.command ?? entry.name}</strong>
      </p>
      <p class="muted small">
        {[
          formatMoment(entry.time),
          entry.agent ? words().fromFolder(entry.agent) : entry.actor.host,
          entry.text && common().characters(entry.text.length),
        ]
          .filter(Boolean)
          .join(" · ")}
      </p>
    </div>
    {entry.text && <Plain text={entry.text} />}
  </li>
)

const Replay = ({ thread }: { thread: string }) => (
  <>
    <DetailHead title={thread} about={words().about} />
    <Answered to={useQuery("threadShow", { thread })}>
      {({ entries }) => (
        <ol class="replay">
          {entries.map((entry) => (
            <Step key={entry.position} entry={entry} />
          ))}
        </ol>
      )}
    </Answered>
  </>
)

export const Threads = () => {
  const [typed, setTyped] = useState("")
  const answer = useQuery("threadList", { limit: MOST_THREADS })
  const found = matching(answer.data ?? [], typed, ({ id, used }) => [id, used.join(" ")])
  const thread = route.value.item
  return (
    <Split
      title={words().title}
      isEmpty={answer.data?.length === 0}
      filters={<SearchBox label={words().search} value={typed} onInput={setTyped} />}
      detail={thread && <Replay thread={thread} />}
      unchosen={<Empty icon="history" title={words().unchosen} text={words().about} />}
    >
      <Answered to={answer}>
        {(threads) =>
          threads.length === 0 ? (
            <Empty icon="thread" title={words().none} text={words().noneHint} />
          ) : found.length === 0 ? (
            <NoMatch />
          ) : (
            <VirtualList label={words().title} items={found} keyOf={({ id }) => id} resetOn={typed}>
              {({ id, used, events, updatedAt }) => (
                <ItemLink
                  to={href(["threads", id])}
                  title={id}
                  aside={formatMoment(updatedAt)}
                  text={used.join(", ") || words().events(events)}
                />
              )}
            </VirtualList>
          )
        }
      </Answered>
    </Split>
  )
}
