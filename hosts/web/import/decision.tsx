import { useEffect, useMemo, useRef, useState } from "preact/hooks"
import { atOrOver } from "../../../core/inspect/finding.js"
import type { Report } from "../../../core/install/report.js"
import type { Output } from "../backend/backend.js"
import { announce, change } from "../backend/library.js"
import { codeOf } from "../backend/refusal.js"
import { language } from "../shell/preferences.js"
import { go, href } from "../shell/route.js"
import { Button } from "../ui/button.js"
import { closeDialog } from "../ui/dialog.js"
import { Check } from "../ui/field.js"
import { Form } from "../ui/form.js"
import { Notes } from "../ui/notes.js"
import { Failure, Notice } from "../ui/notice.js"
import { common } from "../ui/text.js"
import { toast } from "../ui/toast.js"
import { LeftOut } from "./left-out.js"
import { OfferList } from "./offer-list.js"
import {
  conflictsIn,
  droppedIn,
  findingsIn,
  type Offer,
  offersIn,
  previewOf,
  type Request,
  scriptsIn,
} from "./offers.js"
import { words } from "./text.js"

export interface Previewed {
  request: Request
  report: Report
  onBack: () => void
  onInstalled?: (() => void) | undefined
}

const conclude = (report: Output<"add">) => {
  const { plugins, skills, notStored = [] } = report
  closeDialog()
  const places = [
    ...plugins.map(({ id, outcome }) => ({ section: "plugins", name: id, outcome })),
    ...skills.filter(({ plugin }) => !plugin).map(({ name, outcome }) => ({ section: "skills", name, outcome })),
  ].filter(({ outcome }) => outcome !== "unchanged" && outcome !== "edited")
  const [first] = places
  if (!first) {
    const hasAll = notStored.length === 0 && skills.every(({ outcome }) => outcome === "unchanged")
    return toast({ text: hasAll && plugins.length + skills.length > 0 ? words().nothingNew : words().nothingAdded })
  }
  go(href(places.length === 1 ? [first.section, first.name] : [first.section]))
  const names = places.map(({ name }) => name)
  const dropped = droppedIn(report)
  announce(
    [words().installed(names), ...(dropped.length > 0 ? [words().droppedFiles(dropped)] : [])].join(" · "),
    report,
  )
}

type Answers = Pick<Request, "scripts" | "onConflict">

/** A preview keeps scripts while that is not answered. */
const keyOf = ({ scripts = "keep", onConflict }: Answers) => `${scripts} ${onConflict}`

/**
 * The preview for the answers so far. `open` leaves conflicts unanswered, and so tells which there are and what
 * settles them. `settled` is what Install would do. Each is undefined while it is on its way.
 */
const usePreviews = (request: Request, first: Report, { scripts, onConflict: wanted }: Answers) => {
  const [known, setKnown] = useState<ReadonlyMap<string, Report>>(new Map([[keyOf({}), first]]))
  const [failure, setFailure] = useState<unknown>()
  const open = known.get(keyOf({ scripts }))
  const onConflict = open?.answers?.find((answer) => answer === wanted)
  const settled = known.get(keyOf({ scripts, onConflict }))
  useEffect(() => {
    setFailure(undefined)
    if (settled) return
    let current = true
    previewOf({ ...request, scripts, onConflict }).then(
      (report) => current && setKnown(new Map(known).set(keyOf({ scripts, onConflict }), report)),
      (cause) => current && setFailure(cause),
    )
    return () => {
      current = false
    }
  }, [known, scripts, onConflict])
  return { open, settled, onConflict, failure, again: async () => setKnown(new Map()) }
}

/** The latest value that was there, so that the dialog does not empty while it waits. */
const useLatest = <Value,>(value: Value | undefined, first: Value) => {
  const latest = useRef(first)
  latest.current = value ?? latest.current
  return latest.current
}

const isHigh = (offer: Offer) => atOrOver("high", findingsIn(offer)).length > 0

/** What would come in, and the decisions that only the user may make. None has a default. */
export const Decision = ({
  request,
  report: first,
  onBack,
  onInstalled,
  onChoose,
}: Previewed & { onChoose?: (() => void) | undefined }) => {
  const [decided, setDecided] = useState<Answers>({})
  const { onConflict, failure, again, ...previews } = usePreviews(request, first, decided)
  const [open, report] = [useLatest(previews.open, first), useLatest(previews.settled, first)]
  const [risky, offers] = useMemo(() => {
    const local = offersIn(report).filter(({ outcome }) => outcome)
    const high = local.filter(isHigh)
    return [high, [...new Set([...high, ...local])]]
  }, [report, language.value])

  const scripts = first.needs.includes("scripts")
  const conflicts = conflictsIn(open)
  const inSource = conflicts.every((one) => one.inSource)
  const answers = {
    rename: inSource ? words().renameEach : words().rename,
    overwrite: words().overwrite,
    skip: inSource ? words().takeFirst : words().skip,
  }
  const offered = (["rename", "overwrite", "skip"] as const).filter((answer) => open.answers?.includes(answer))
  const option = <Key extends keyof Answers>(key: Key, value: Answers[Key], label: string) => (
    <Check
      key={value}
      group={key}
      checked={decided[key] === value}
      onChange={() => setDecided({ ...decided, [key]: value })}
    >
      {label}
    </Check>
  )
  const install = async () => {
    const { fingerprint } = report
    const added = await change("add", { ...request, scripts: decided.scripts, onConflict, fingerprint }).catch(
      (cause) => {
        // The next try must be of what the user sees then.
        if (codeOf(cause) === "changed-meanwhile") {
          setDecided({ scripts: decided.scripts })
          void again()
        }
        throw cause
      },
    )
    if (!added.notStored?.length) onInstalled?.()
    conclude(added)
  }
  const undecided = !previews.settled || (scripts && !decided.scripts) || (offered.length > 0 && !onConflict)
  const warnings = report.warnings.filter(({ code }) => code !== "findings").map(({ message }) => message)
  return (
    <Form submit={words().install} onSubmit={install} cancel={common().back} onCancel={onBack} disabled={undecided}>
      <div class="row wrap">
        <strong class="grow" role="status">
          {previews.settled || failure ? words().total(report) : words().reading}
        </strong>
        {onChoose && <Button onClick={onChoose}>{words().chooseSkills}</Button>}
      </div>
      {risky.length > 0 && <Notice tone="warning">{words().risky(risky.map(({ name }) => name))}</Notice>}
      {offered.length > 0 && (
        <fieldset class="field">
          <legend>{inSource ? words().inSource : words().conflicts}</legend>
          <Notes title={words().clashes} notes={conflicts.map(({ conflict }) => conflict)} />
          <Notes title={words().dropped} tone="warning" notes={droppedIn(open)} />
          {offered.map((answer) => option("onConflict", answer, answers[answer]))}
        </fieldset>
      )}
      {scripts && (
        <fieldset class="field">
          <legend>{words().scriptsTitle}</legend>
          <Notes title={words().scripts} notes={scriptsIn(first)} />
          {option("scripts", "keep", words().keep)}
          {option("scripts", "drop", words().dropScripts)}
        </fieldset>
      )}
      {failure !== undefined && <Failure cause={failure} retry={again} />}
      <Notes title={words().warnings} tone="warning" notes={warnings} />
      <LeftOut report={report} />
      <OfferList offers={offers} />
    </Form>
  )
}
