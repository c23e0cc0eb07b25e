import { signal } from "@preact/signals"
import type { SkillSummary } from "../../../core/catalog/skill/summary.js"
import { announce, change } from "../backend/library.js"
import { go, href, route } from "../shell/route.js"
import { Button } from "../ui/button.js"
import { common } from "../ui/text.js"
import { chosenSet, type Sets } from "./filter.js"
import { askForSet, leaveSet } from "./sets.js"
import { isRemovable } from "./skill-actions.js"
import { words } from "./text.js"

/** The ids of the ticked skills, which outlast a new search. Undefined while nothing is being selected. */
export const selection = signal<ReadonlySet<string> | undefined>(undefined)

export const select = (ids: Iterable<string> | undefined) => {
  selection.value = ids && new Set(ids)
}

const tick = (skills: ReadonlyArray<SkillSummary>, on: boolean) => {
  const next = new Set(selection.value)
  for (const { id } of skills) next[on ? "add" : "delete"](id)
  select(next)
}

export const Tick = ({ skill }: { skill: SkillSummary }) => (
  <label class="tick">
    <input
      type="checkbox"
      aria-label={words().selectOne(skill.name)}
      checked={selection.value?.has(skill.id)}
      onChange={(event) => tick([skill], event.currentTarget.checked)}
    />
  </label>
)

const switchAll = async (names: ReadonlyArray<string>, on: boolean) => {
  const answer = await change(on ? "enableMany" : "disableMany", { names })
  const changed = answer.switched.filter(({ changed, enabled }) => changed && enabled === on).length
  const heldOff = answer.switched.filter(({ enabled }) => enabled !== on).length
  announce(words().switched(changed, on) + (heldOff > 0 ? ` · ${words().heldOff(heldOff)}` : ""), answer)
}

const removeAll = async (names: ReadonlyArray<string>) => {
  const answer = await change("removeMany", { names })
  if (names.includes(route.value.item ?? "")) go(href(["skills"]))
  announce(words().removedMany(answer.removed.length), answer)
}

interface Props {
  skills: ReadonlyArray<SkillSummary>
  shown: ReadonlyArray<SkillSummary>
  sets: Sets
}

/** Each action is one change, and so has one Undo. */
export const SelectionBar = ({ skills, shown, sets }: Props) => {
  const isTicked = ({ id }: SkillSummary) => selection.value?.has(id)
  const [ticked, inView] = [skills.filter(isTicked), shown.filter(isTicked).length]
  const names = ticked.map(({ name }) => name)
  const [none, all, set] = [names.length === 0, inView > 0 && inView === shown.length, chosenSet(sets)]
  const members = set?.members.filter(({ kind, name }) => kind === "skill" && names.includes(name)) ?? []
  const fixed = ticked.filter((skill) => !isRemovable(skill)).length
  return (
    <section class="tally stack tight" aria-label={words().selection}>
      <div class="row">
        <label class="row grow small">
          <input
            type="checkbox"
            aria-label={words().selectAll}
            checked={all}
            indeterminate={inView > 0 && !all}
            onChange={() => tick(shown, !all)}
          />
          <span aria-live="polite">{words().selected(names.length, names.length - inView)}</span>
        </label>
        <Button
          look="quiet"
          icon="trash"
          label={common().remove}
          disabled={none || fixed > 0}
          onClick={() => removeAll(names)}
        />
        <Button look="quiet" onClick={() => select(undefined)}>
          {words().done}
        </Button>
      </div>
      <div class="row wrap">
        <Button disabled={none} onClick={() => switchAll(names, true)}>
          {words().enable}
        </Button>
        <Button disabled={none} onClick={() => switchAll(names, false)}>
          {words().disable}
        </Button>
        <Button disabled={none} onClick={() => askForSet(ticked, sets)}>
          {words().addToSet}
        </Button>
        {set && members.length > 0 && (
          <Button
            onClick={() =>
              leaveSet(
                set.name,
                members.map(({ name }) => name),
              )
            }
          >
            {words().leaveSet(set.name)}
          </Button>
        )}
      </div>
      {fixed > 0 && <p class="muted small">{words().notRemovable(fixed)}</p>}
    </section>
  )
}
