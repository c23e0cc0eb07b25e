import { useState } from "preact/hooks"
import type { Output } from "../backend/backend.js"
import { change } from "../backend/library.js"
import { Answered, useQuery } from "../backend/query.js"
import { isAtHome } from "../backend/rights.js"
import { formatMoment } from "../text/format.js"
import { attempt } from "../ui/attempt.js"
import { Button } from "../ui/button.js"
import { Facts } from "../ui/facts.js"
import { Notes } from "../ui/notes.js"
import { Empty, Notice } from "../ui/notice.js"
import { Page } from "../ui/page.js"
import { Paged } from "../ui/paged.js"
import { Clash } from "./clash.js"
import { words } from "./text.js"

type Report = Output<"sync">

const linesOf = (changes: Report["incoming"]) => changes.map(({ name, change }) => `${words().changes[change]} ${name}`)

/** It compares with this computer's copy of the repository, and makes no request. */
const Unsent = () => (
  <Answered to={useQuery("syncStatus", {})}>
    {({ unsent }) => <Notes title={words().unsent} notes={linesOf(unsent ?? [])} />}
  </Answered>
)

const Exchange = ({ received, sent, incoming, outgoing, conflicts, warnings }: Report) => (
  <>
    <p role="status">{words().exchanged(received, sent)}</p>
    <Notes
      title={words().notes}
      tone="warning"
      notes={[
        ...conflicts.flatMap(({ name, reason, keptAs }) =>
          keptAs && reason === "overlap" ? [] : words().settled[reason](name, keptAs),
        ),
        ...warnings.map(({ message }) => message),
      ]}
    />
    <Notes title={words().received} notes={linesOf(incoming)} />
    <Notes title={words().sent} notes={linesOf(outgoing)} />
  </>
)

export const Sync = () => {
  const answer = useQuery("syncState", {})
  const [report, setReport] = useState<Report>()
  const say = words()
  const syncNow = () => attempt(say.title, async () => setReport(await change("sync", {})))
  const button = answer.data?.remote && isAtHome() && (
    <Button look="primary" icon="sync" onClick={syncNow}>
      {say.now}
    </Button>
  )
  return (
    <Page title={say.title} about={say.about} actions={button}>
      <Answered to={answer}>
        {({ remote, syncedAt, needsSync, leftOut, conflicts }) => (
          <>
            {!remote && conflicts.length === 0 && <Empty icon="sync" title={say.none} text={say.noneHint} />}
            {remote && (
              <Facts
                of={[
                  [say.repository, remote],
                  [say.last, syncedAt && formatMoment(syncedAt)],
                  [say.state, needsSync ? say.changed : say.unchanged],
                ]}
              />
            )}
            {leftOut > 0 && (
              <Notice tone="warning">
                <p>{say.leftOut(leftOut)}</p>
              </Notice>
            )}
            {report && <Exchange {...report} />}
            {remote && isAtHome() && <Unsent />}
            {conflicts.length > 0 && <h2 class="minor">{say.clashes(conflicts.length)}</h2>}
            <Paged items={conflicts}>
              {(shown) => shown.map(({ name, keptAs }) => keptAs && <Clash key={keptAs} name={name} keptAs={keptAs} />)}
            </Paged>
          </>
        )}
      </Answered>
    </Page>
  )
}
