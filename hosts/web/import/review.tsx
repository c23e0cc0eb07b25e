import { useEffect, useMemo, useState } from "preact/hooks"
import type { Report } from "../../../core/install/report.js"
import type { Output } from "../backend/backend.js"
import { announce, call, change } from "../backend/library.js"
import { go, href } from "../shell/route.js"
import { closeDialog } from "../ui/dialog.js"
import { Check } from "../ui/field.js"
import { Form } from "../ui/form.js"
import { Notes } from "../ui/notes.js"
import { common } from "../ui/text.js"
import { reportFailure, toast } from "../ui/toast.js"
import { conflictsIn, droppedIn, type Offer, offersIn, type Request, scriptsIn } from "./offers.js"
import { words } from "./text.js"

interface Props {
  request: Request
  report: Report
  onBack: () => void
  onInstalled?: (() => void) | undefined
}

const OfferTitle = ({ offer: { name, aside, outcome } }: { offer: Offer }) => (
  <>
    <span class="grow clip">
      <strong>{name}</strong> <span class="muted small">{aside}</span>
    </span>
    {outcome && (
      <span class={`badge ${outcome === "refused" ? "warning" : outcome === "added" ? "accent" : ""}`}>
        {words().outcomes[outcome]}
      </span>
    )}
  </>
)

/** A source with several things in it: the chosen ones get a preview of their own. */
const Selection = ({ request, report, onBack, onInstalled }: Props) => {
  const offers = useMemo(() => offersIn(report), [report])
  const local = offers.filter(({ outcome }) => outcome)
  const [chosen, setChosen] = useState(new Set(local))
  const [narrowed, setNarrowed] = useState<Omit<Props, "onBack">>()
  if (narrowed) return <Decision {...narrowed} onInstalled={onInstalled} onBack={() => setNarrowed(undefined)} />

  const everything = local.length > 0 && local.every((offer) => chosen.has(offer))
  const next = async () => {
    if (everything && chosen.size === local.length) return setNarrowed({ request: { ...request, all: true }, report })
    const keysOf = (kind: Offer["kind"]) => [...chosen].filter((offer) => offer.kind === kind).map(({ key }) => key)
    const picked = { ...request, skills: keysOf("skills"), plugins: keysOf("plugins") }
    setNarrowed({ request: picked, report: await call("add", { ...picked, dryRun: true }) })
  }
  const toggle = (offer: Offer) => (on: boolean) =>
    setChosen(new Set(on ? [...chosen, offer] : [...chosen].filter((other) => other !== offer)))
  return (
    <Form submit={words().next} onSubmit={next} cancel={common().back} onCancel={onBack} disabled={chosen.size === 0}>
      <Check checked={everything} onChange={(on) => setChosen(new Set(on ? local : []))}>
        {words().all} <span class="muted">({local.length})</span>
      </Check>
      <ul class="card rows">
        {offers.map((offer) => (
          <li key={offer.kind + offer.key}>
            <Check checked={chosen.has(offer)} onChange={toggle(offer)}>
              <OfferTitle offer={offer} />
            </Check>
            <p class="muted small clip">{offer.description}</p>
          </li>
        ))}
      </ul>
    </Form>
  )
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

const MOST_SHOWN = 3

/** What would come in, and the decisions that only the user may make. None has a default. */
const Decision = ({ request, report: first, onBack, onInstalled }: Props) => {
  const [decided, setDecided] = useState<Pick<Request, "scripts" | "onConflict">>({})
  // Leaving scripts out changes what is stored, and so which skills are in conflict: it has a preview of its own.
  const [previews, setPreviews] = useState<{ keep: Report; drop?: Report }>({ keep: first })
  const preview = previews[decided.scripts ?? "keep"]
  const report = preview ?? previews.keep
  const previewWith = async (scripts: "keep" | "drop") => {
    const next = await call("add", { ...request, scripts, dryRun: true })
    setPreviews((known) => ({ ...known, [scripts]: next }))
  }
  useEffect(() => {
    if (preview) return
    previewWith("drop").catch((cause) => {
      setDecided({})
      reportFailure(cause)
    })
  }, [preview])

  const offers = offersIn(report).filter(({ outcome }) => outcome)
  const scripts = first.needs.includes("scripts")
  const conflicts = conflictsIn(report)
  const inSource = conflicts.every((one) => one.inSource)
  const answers = {
    rename: inSource ? words().renameEach : words().rename,
    overwrite: words().overwrite,
    skip: inSource ? words().takeFirst : words().skip,
  }
  const offered = (["rename", "overwrite", "skip"] as const).filter((answer) => report.answers?.includes(answer))
  const onConflict = offered.find((answer) => answer === decided.onConflict)
  const option = <Key extends keyof typeof decided>(key: Key, value: (typeof decided)[Key], label: string) => (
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
      async (cause) => {
        // If the library has changed, the next try must be of what the user sees then.
        await previewWith(decided.scripts ?? "keep")
        setDecided({ scripts: decided.scripts })
        throw cause
      },
    )
    if (!added.notStored?.length) onInstalled?.()
    conclude(added)
  }
  const undecided = !preview || (scripts && !decided.scripts) || (offered.length > 0 && !onConflict)
  return (
    <Form submit={words().install} onSubmit={install} cancel={common().back} onCancel={onBack} disabled={undecided}>
      {offers.length > MOST_SHOWN ? (
        <p class="card padded">
          <strong>{words().total(report.plugins.length, report.skills.length, report.commands.length)}</strong>
        </p>
      ) : (
        <ul class="card rows">
          {offers.map((offer) => (
            <li key={offer.kind + offer.key} class="stack tight">
              <div class="row">
                <OfferTitle offer={offer} />
              </div>
              {offer.description && <p class="muted small">{offer.description}</p>}
              {offer.assets.length > 0 && (
                <p class="row wrap">
                  {offer.assets.map((asset) => (
                    <span key={asset} class="badge">
                      {asset}
                    </span>
                  ))}
                </p>
              )}
            </li>
          ))}
        </ul>
      )}
      {offered.length > 0 && (
        <fieldset class="field">
          <legend>{inSource ? words().inSource : words().conflicts}</legend>
          <Notes title={words().clashes} notes={conflicts.map(({ conflict }) => conflict)} />
          <Notes title={words().dropped} tone="warning" notes={droppedIn(report)} />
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
      <Notes title={words().warnings} tone="warning" notes={report.warnings.map(({ message }) => message)} />
      <Notes title={words().skipped} notes={report.skipped.map(({ path, reason }) => `${path}: ${reason}`)} />
    </Form>
  )
}

export const Review = (props: Props) =>
  props.report.needs.includes("selection") ? <Selection {...props} /> : <Decision {...props} />
