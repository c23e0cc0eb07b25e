import { useMemo, useState } from "preact/hooks"
import { Form } from "../ui/form.js"
import { common } from "../ui/text.js"
import { Decision, type Previewed } from "./decision.js"
import { LeftOut } from "./left-out.js"
import { OfferList, type Ticks } from "./offer-list.js"
import { type Offer, offersIn, previewOf } from "./offers.js"
import { words } from "./text.js"

const separable = ({ members }: Offer) => members.filter(({ selector }) => selector)

/** A ticked plugin comes whole. Unticking one of its skills leaves the others, each to come by itself. */
const useTicks = (offers: ReadonlyArray<Offer>) => {
  const [chosen, setChosen] = useState(new Set(offers.filter(({ outcome }) => outcome)))
  const owners = useMemo(() => new Map(offers.flatMap((offer) => offer.members.map((one) => [one, offer]))), [offers])
  const ticks: Ticks = {
    has: (offer) => chosen.has(offer) || chosen.has(owners.get(offer) ?? offer),
    set: (ticked, on) => {
      const next = new Set(chosen)
      for (const offer of ticked) {
        const owner = owners.get(offer)
        if (owner && next.has(owner)) {
          if (on) continue
          next.delete(owner)
          for (const sibling of separable(owner)) next.add(sibling)
        }
        for (const member of offer.members) next.delete(member)
        if (on) next.add(offer)
        else next.delete(offer)
      }
      setChosen(next)
    },
  }
  return { ticks, chosen: [...chosen], apart: [...chosen].some((offer) => owners.has(offer)) }
}

/** Chooses among what a source holds. The choice gets a preview of its own. */
const Selection = ({ request, report, onBack, onInstalled, offers }: Previewed & { offers: ReadonlyArray<Offer> }) => {
  const { ticks, chosen, apart } = useTicks(offers)
  const [narrowed, setNarrowed] = useState<Pick<Previewed, "request" | "report">>()
  if (narrowed) return <Decision {...narrowed} onInstalled={onInstalled} onBack={() => setNarrowed(undefined)} />

  const valuesOf = (field: "skills" | "plugins") =>
    chosen.flatMap(({ selector }) => (selector?.field === field ? [selector.value] : []))
  const next = async () => {
    const untouched = offers.every((offer) => ticks.has(offer) === (offer.outcome !== undefined))
    const picked = untouched
      ? { ...request, all: report.needs.includes("selection") }
      : { ...request, skills: valuesOf("skills"), plugins: valuesOf("plugins") }
    setNarrowed({ request: picked, report: untouched ? report : await previewOf(picked) })
  }
  return (
    <Form
      submit={words().next}
      onSubmit={next}
      cancel={common().back}
      onCancel={onBack}
      disabled={chosen.length === 0}
      note={words().chosen(valuesOf("plugins").length, valuesOf("skills").length, apart)}
    >
      <LeftOut report={report} />
      <OfferList offers={offers} ticks={ticks} />
    </Form>
  )
}

export const Review = (props: Previewed) => {
  const offers = useMemo(() => offersIn(props.report), [props.report])
  const [choosing, setChoosing] = useState(false)
  if (props.report.needs.includes("selection")) return <Selection {...props} offers={offers} />
  if (choosing) return <Selection {...props} offers={offers} onBack={() => setChoosing(false)} />
  // A plugin that the request names may be a remote one, whose skills are not in the source.
  const divisible =
    !props.request.plugins && offers.some((offer) => offer.members.length > 1 && separable(offer).length > 0)
  return <Decision {...props} onChoose={divisible ? () => setChoosing(true) : undefined} />
}
