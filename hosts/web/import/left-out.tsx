import type { Report } from "../../../core/install/report.js"
import { Notes } from "../ui/notes.js"
import { words } from "./text.js"

/** What a source holds that will not come in, and why. A remote plugin is on offer, so it is not among them. */
export const LeftOut = ({ report: { skipped, remote } }: { report: Report }) => {
  const offered = new Set(remote.map(({ id }) => id))
  const notesOn = (unusable: boolean) =>
    skipped
      .filter((one) => (one.unusable ?? false) === unusable && !offered.has(one.path))
      .map(({ path, reason }) => (reason.includes(`${path}/`) ? reason : `${path}: ${reason}`))
  return (
    <>
      <Notes title={words().unusable} tone="warning" notes={notesOn(true)} />
      <Notes title={words().skipped} notes={notesOn(false)} />
    </>
  )
}
