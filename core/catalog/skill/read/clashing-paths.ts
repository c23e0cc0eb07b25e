import { foldPath } from "../../../files/tree/path.js"
import type { Report } from "./problem.js"

/** A folder on Linux may hold both `a.md` and `A.md`. No archive may, and no folder on macOS or Windows can. */
export const reportClashingPaths = (files: ReadonlyArray<{ readonly path: string }>, report: Report): void => {
  const firsts = new Map<string, string>()
  for (const { path } of files) {
    const folded = foldPath(path)
    const first = firsts.get(folded)
    if (first === undefined) firsts.set(folded, path)
    else {
      const message = `${first} and ${path} are one file on macOS and Windows, and in an archive. Rename one.`
      report.warning("clashing-paths", 1, message)
    }
  }
}
