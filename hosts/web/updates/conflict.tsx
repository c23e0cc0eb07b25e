import { useDraft } from "../ui/draft.js"
import { Check, TextField } from "../ui/field.js"
import { Form } from "../ui/form.js"
import { Plain } from "../ui/plain.js"
import { type Conflicted, keyOf, take } from "./check.js"
import { words } from "./text.js"

type Place = Conflicted["places"][number]

interface PlaceProps {
  place: Place
  group: string
  choice: string
  text: string
  onChoice: (choice: string) => void
  onText: (text: string) => void
}

const Sides = ({ place, group, choice, text, onChoice, onText }: PlaceProps) => (
  <fieldset class="field">
    <legend>
      <code>{place.line ? `${place.path}:${place.line}` : place.path}</code>
    </legend>
    <div class="sides">
      {(["mine", "theirs"] as const).map((side) => (
        <div key={side} class="stack tight">
          <Check group={group} checked={choice === side} onChange={() => onChoice(side)}>
            {words().sides[side]}
          </Check>
          <Plain text={place[side] || words().nothing} />
        </div>
      ))}
    </div>
    {place.isText && (
      <Check group={group} checked={choice === "own"} onChange={() => onChoice("own")}>
        {words().sides.own}
      </Check>
    )}
    {choice === "own" && <TextField label={words().ownText} mono rows={6} value={text} onInput={onText} />}
    <details class="muted small">
      <summary>{words().base}</summary>
      <Plain text={place.base || words().nothing} />
    </details>
  </fieldset>
)

/** Each place where the user's edit and the source's overlap. None has a default. */
export const ConflictForm = ({ update }: { update: Conflicted }) => {
  // Copies of a skill that have the same conflict share its id, and so its choice.
  const { places } = update
  const initial = places.flatMap(({ id, mine, theirs }) => [
    [id, ""] as const,
    [`${id} text`, [mine, theirs].filter(Boolean).join("\n")] as const,
  ])
  const draft = useDraft(`update ${keyOf(update)}`, Object.fromEntries(initial))
  const fieldOf = (field: string) => draft.values[field] ?? ""
  const takenAt = (id: string, choice = fieldOf(id)) =>
    choice === "mine" || choice === "theirs" ? choice : { text: fieldOf(`${id} text`) }
  const submit = () =>
    take(
      [update],
      places.map(({ id }) => ({ place: id, take: takenAt(id) })),
    )
  return (
    <Form
      submit={words().settle}
      draft={draft}
      onSubmit={submit}
      onSaved={() => {}}
      disabled={places.some(({ id }) => !fieldOf(id))}
    >
      <p>{words().overlap(places.length)}</p>
      {places.map((place) => {
        const group = `${keyOf(update)} ${place.path} ${place.line}`
        return (
          <Sides
            key={group + place.id}
            place={place}
            group={group + place.id}
            choice={fieldOf(place.id)}
            text={fieldOf(`${place.id} text`)}
            onChoice={(choice) => draft.set(place.id, choice)}
            onText={(text) => draft.set(`${place.id} text`, text)}
          />
        )
      })}
    </Form>
  )
}
