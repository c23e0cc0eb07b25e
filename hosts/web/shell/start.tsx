import { render } from "preact"
import type { Backend } from "../backend/backend.js"
import { connect } from "../backend/library.js"
import { offerScreens } from "../backend/remedies.js"
import { closeDialog } from "../ui/dialog.js"
import { Failure } from "../ui/notice.js"
import { App } from "./app.js"
import { go } from "./route.js"

/** Draws the app over a library. The page links styles/index.css and styles/layout.css. */
export const startApp = async (opening: Promise<Backend>) => {
  try {
    connect(await opening)
  } catch (cause) {
    return render(<Failure cause={cause} />, document.body)
  }
  offerScreens((target) => {
    closeDialog()
    go(target)
  })
  render(<App />, document.body)
}
