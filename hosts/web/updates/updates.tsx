import * as Arr from "effect/Array"
import { atOrOver, Severity } from "../../../core/inspect/finding.js"
import { Answered, useRead } from "../backend/query.js"
import { formatMoment } from "../text/format.js"
import { AtHome } from "../ui/at-home.js"
import { attempt } from "../ui/attempt.js"
import { Button } from "../ui/button.js"
import { Notes } from "../ui/notes.js"
import { Empty } from "../ui/notice.js"
import { Page } from "../ui/page.js"
import { Paged } from "../ui/paged.js"
import { type Check, check, keyOf, lastCheck, notes, readVersions, take, type Update, type Versions } from "./check.js"
import { words } from "./text.js"
import { UpdateCard } from "./update-card.js"

const named = ({ name }: { readonly name: string }) => name
const explained = ({ name, reason }: { readonly name: string; readonly reason: string }) => `${name}: ${reason}`

/** The list is paged, so what gains the most is put where it is seen. */
const riskOf = ({ gains = [] }: Update) => Severity.literals.filter((level) => atOrOver(level, gains).length > 0).length

const Outcome = ({ report, versions, time, now }: Check & { now: Versions }) => {
  const say = words()
  const [changed, open] = Arr.partition<Update>(
    [...report.conflicts, ...report.updated.toSorted((a, b) => riskOf(b) - riskOf(a))],
    (one) => versions.get(keyOf(one)) === now.get(keyOf(one)),
  )
  const ready = open.filter((one) => !("places" in one))
  return (
    <>
      <div class="row wrap">
        <p class="headline" role="status">
          {say.summary(open.length, report.current.length, formatMoment(time))}
        </p>
        {ready.length > 1 && (
          <Button look="primary" onClick={() => attempt(say.title, () => take(ready))}>
            {say.takeAll(ready.length, ready.length < open.length)}
          </Button>
        )}
      </div>
      <Notes
        title={say.notes}
        tone="warning"
        notes={[...notes.value, ...report.warnings.map(({ message }) => message)]}
      />
      <Notes title={say.unreachable} tone="warning" notes={report.unreachable.map(explained)} />
      <Notes title={say.skipped} tone="warning" notes={report.skipped.map(explained)} />
      <Paged items={open}>{(shown) => shown.map((update) => <UpdateCard key={keyOf(update)} update={update} />)}</Paged>
      <Notes title={say.changed} notes={changed.map(named)} />
      <Notes title={say.gone} notes={report.gone.map(named)} />
      <Notes title={say.fresh} notes={report.new.map(({ name, source }) => `${name} · ${source}`)} />
      <Notes
        title={say.unchecked}
        notes={report.unchecked.map(({ name, reason }) => `${name}: ${say.reasons[reason]}`)}
      />
    </>
  )
}

const checkAnew = () => {
  notes.value = []
  return check()
}

const Screen = () => {
  const [last, versions] = [lastCheck.value, useRead("versions", readVersions)]
  const button = (
    <Button look={last ? undefined : "primary"} icon="download" onClick={checkAnew}>
      {words().check}
    </Button>
  )
  return (
    <Page title={words().title} about={words().about} actions={last && button}>
      {last ? (
        <Answered to={versions}>{(now) => <Outcome {...last} now={now} />}</Answered>
      ) : (
        <Empty icon="download" title={words().notChecked} text={words().notCheckedHint}>
          {button}
        </Empty>
      )}
    </Page>
  )
}

export const Updates = () => (
  <AtHome title={words().title}>
    <Screen />
  </AtHome>
)
