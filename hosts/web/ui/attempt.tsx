import { closeDialog, Dialog, openDialog } from "./dialog.js"
import { Failure } from "./notice.js"

/** Does work that may need a decision. A refusal opens a dialog with all its remedies, and gives false. */
export const attempt = (title: string, work: () => Promise<unknown>): Promise<boolean> =>
  work().then(
    () => true,
    (cause) => {
      const retry = async () => (await attempt(title, work)) && closeDialog()
      openDialog(() => (
        <Dialog title={title} onClose={closeDialog}>
          <Failure cause={cause} retry={retry} />
        </Dialog>
      ))
      return false
    },
  )
