import { closeDialog, Dialog, openDialog } from "./dialog.js"
import { useDraft } from "./draft.js"
import { TextField } from "./field.js"
import { Form } from "./form.js"

interface Question {
  title: string
  label: string
  hint?: string
  initial: string
  submit: string
  /** The dialog stays, with the reason, if this rejects. */
  use: (name: string) => Promise<unknown>
}

/** Asks for the name of something new. */
export const askName = ({ title, label, hint, initial, submit, use }: Question) => {
  const key = `name ${location.hash} ${title}`
  openDialog(() => {
    const draft = useDraft(key, { name: initial })
    const { name } = draft.values
    return (
      <Dialog title={title} onClose={closeDialog}>
        <Form
          submit={submit}
          draft={draft}
          onSubmit={() => use(name.trim())}
          onSaved={closeDialog}
          onCancel={closeDialog}
        >
          <TextField label={label} hint={hint} required mono value={name} onInput={(text) => draft.set("name", text)} />
        </Form>
      </Dialog>
    )
  })
}
