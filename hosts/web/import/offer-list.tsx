import { useMemo, useState } from "preact/hooks"
import type { Contents } from "../../../core/install/report.js"
import { Findings, RiskBadge } from "../findings/findings.js"
import { Button } from "../ui/button.js"
import { Check, SearchBox } from "../ui/field.js"
import { matching } from "../ui/matching.js"
import { Plain } from "../ui/plain.js"
import { common } from "../ui/text.js"
import { findingsIn, type Offer } from "./offers.js"
import { words } from "./text.js"

export interface Ticks {
  readonly has: (offer: Offer) => boolean
  readonly set: (offers: ReadonlyArray<Offer>, on: boolean) => void
}

/** The source of a text, not its rendering, which would hide some of what a model is given. */
const ContentsView = ({ contents: { findings, texts }, isSkill }: { contents: Contents; isSkill: boolean }) => (
  <>
    {(isSkill || findings.length > 0) && <Findings findings={findings} />}
    {texts.map(({ path, text }, index) => (
      <details key={path} open={isSkill && index === 0}>
        <summary class="mono small">{path}</summary>
        <Plain text={text} />
      </details>
    ))}
  </>
)

/** A plugin is found by its members too, and then shows only those. */
interface Match {
  readonly offer: Offer
  readonly members?: ReadonlyArray<Offer> | undefined
}

const Row = ({ offer, members, ticks, alone }: Match & { ticks: Ticks | undefined; alone?: boolean }) => {
  const [toggled, setToggled] = useState<boolean>()
  const { name, aside, description, outcome, contents, assets } = offer
  const open = toggled ?? (alone || members !== undefined)
  const inside = members ?? offer.members
  const title = (
    <span class="offer-title">
      <strong>{name}</strong> <span class="muted small">{aside}</span>
      <RiskBadge findings={findingsIn(offer)} />
      {outcome && outcome !== "added" && (
        <span class={`badge ${outcome === "refused" ? "warning" : ""}`}>{words().outcomes[outcome]}</span>
      )}
    </span>
  )
  return (
    <li class="offer">
      <div>
        {ticks && offer.selector ? (
          <Check
            checked={ticks.has(offer)}
            partly={!ticks.has(offer) && offer.members.some(ticks.has)}
            onChange={(on) => ticks.set([offer], on)}
          >
            {title}
          </Check>
        ) : (
          title
        )}
        <p class={`muted small ${open ? "" : "clip"}`}>{description}</p>
      </div>
      {contents && (
        <Button
          look="quiet"
          icon="down"
          label={words().look(name)}
          aria-expanded={open}
          onClick={() => setToggled(!open)}
        />
      )}
      {contents && open && (
        <div class="stack tight">
          <ContentsView contents={contents} isSkill={offer.selector?.field !== "plugins"} />
          {inside.length > 0 && (
            <ul class="card rows">
              {inside.map((member) => (
                <Row key={offer.members.indexOf(member)} offer={member} ticks={ticks} />
              ))}
            </ul>
          )}
          {assets.length > 0 && (
            <p class="row wrap">
              {assets.map((asset) => (
                <span key={asset} class="badge">
                  {asset}
                </span>
              ))}
            </p>
          )}
        </div>
      )}
    </li>
  )
}

const textsOf = ({ name, aside, description }: Offer) => [name, `${aside} ${description ?? ""}`] as const

const matchesIn = (offers: ReadonlyArray<Offer>, typed: string): ReadonlyArray<Match> => {
  const direct = new Set(matching(offers, typed, textsOf))
  const byMember = offers
    .filter((offer) => !direct.has(offer))
    .map((offer) => ({ offer, members: matching(offer.members, typed, textsOf) }))
  return [...Array.from(direct, (offer) => ({ offer })), ...byMember.filter(({ members }) => members.length > 0)]
}

const PAGE = 50
const SEARCHED_FROM = 8

/** What a source holds, each with its findings and text. With `ticks`, each can be taken or left. */
export const OfferList = ({ offers, ticks }: { offers: ReadonlyArray<Offer>; ticks?: Ticks }) => {
  const [{ typed, most }, setView] = useState({ typed: "", most: PAGE })
  const matches = useMemo(() => matchesIn(offers, typed), [offers, typed])
  const searched = offers.reduce((sum, { members }) => sum + members.length, offers.length) >= SEARCHED_FROM
  // Remote plugins are each a download, so they are ticked only one by one.
  const local = matches.flatMap(({ offer, members }) => members ?? [offer]).filter((one) => one.outcome && one.selector)
  return (
    <div class="stack tight">
      {searched && (
        <SearchBox
          form=""
          label={words().search}
          value={typed}
          onInput={(text) => setView({ typed: text, most: PAGE })}
        />
      )}
      {ticks && local.length > 1 && (
        <Check checked={local.every(ticks.has)} onChange={(on) => ticks.set(local, on)}>
          {typed.trim() ? words().allFound : words().all} <span class="muted">({local.length})</span>
        </Check>
      )}
      {matches.length === 0 ? (
        typed && (
          <p class="muted" role="status">
            {common().noMatch}
          </p>
        )
      ) : (
        <ul class="card rows">
          {matches.slice(0, most).map((match) => (
            <Row key={offers.indexOf(match.offer)} {...match} ticks={ticks} alone={offers.length === 1} />
          ))}
        </ul>
      )}
      {matches.length > most && (
        <Button onClick={() => setView({ typed, most: most + PAGE })}>
          {common().showMore} ({matches.length - most})
        </Button>
      )}
    </div>
  )
}
