import type { SkillSummary } from "../../../core/catalog/skill/summary.js"
import { announce, change } from "../backend/library.js"
import { useQuery } from "../backend/query.js"
import { go, href } from "../shell/route.js"
import { Button } from "../ui/button.js"
import { closeDialog, Dialog, openDialog } from "../ui/dialog.js"
import { useDraft } from "../ui/draft.js"
import { TextField } from "../ui/field.js"
import { Form } from "../ui/form.js"
import { isIn, narrow, type Sets } from "./filter.js"
import { words } from "./text.js"

/** A skill that has its plugin's name would otherwise bring the whole plugin into the set. */
const asMember = ({ name, plugin }: SkillSummary) => (name === plugin ? `${plugin}:${name}` : name)

const SetDialog = ({ skills, sets }: { skills: ReadonlyArray<SkillSummary>; sets: Sets }) => {
  const draft = useDraft("add to set", { set: "" })
  const { set } = draft.values
  const add = async () => {
    const answer = await change("setAdd", { set: set.trim(), names: skills.map(asMember) })
    announce(words().joined(answer.added.length, answer.set), answer)
  }
  return (
    <Dialog title={words().addToSet} onClose={closeDialog}>
      <Form submit={words().add} draft={draft} onSubmit={add} onSaved={closeDialog} onCancel={closeDialog}>
        <TextField
          label={words().set}
          hint={words().setHint}
          required
          mono
          value={set}
          onInput={(text) => draft.set("set", text)}
        />
        {sets.length > 0 && (
          <div class="row wrap">
            {sets.map(({ name }) => (
              <Button key={name} onClick={() => draft.set("set", name)}>{`@${name}`}</Button>
            ))}
          </div>
        )}
      </Form>
    </Dialog>
  )
}

export const askForSet = (skills: ReadonlyArray<SkillSummary>, sets: Sets) =>
  openDialog(() => <SetDialog skills={skills} sets={sets} />)

export const leaveSet = async (set: string, names: ReadonlyArray<string>) => {
  const answer = await change("setRemove", { set, names })
  announce(words().left(answer.removed.length, set), answer)
}

export const removeSet = async (set: string) => announce(words().setRemoved(set), await change("setRemove", { set }))

/** The sets that a skill is in. Each leads to its members. */
export const SetBadges = ({ skill }: { skill: SkillSummary }) => {
  const sets = useQuery("setList", {}).data ?? []
  const show = (name: string) => {
    narrow("set")(name)
    go(href(["skills"]))
  }
  return (
    <>
      {sets
        .filter((set) => isIn(set)(skill))
        .map(({ name }) => (
          <button key={name} type="button" class="badge accent" onClick={() => show(name)}>{`@${name}`}</button>
        ))}
    </>
  )
}
