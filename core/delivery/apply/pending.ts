import { lastPart, parentOf } from "../../files/tree/path.js"
import { type Remedy, remedy, type SkillbookError, type Warning } from "../../kernel/errors.js"
import type { Project } from "../lock/open-project.js"
import { PLUGINS } from "../paths.js"
import type { Copy } from "../plan/compare.js"
import { isPluginKey } from "../plan/subject.js"
import type { InstallPath } from "../port.js"
import type { Write } from "../state.js"

/** A write that could not be finished. */
export interface Pending {
  readonly write: Write
  /** Where it has yet to write. */
  readonly places: ReadonlyArray<InstallPath>
  readonly cause: SkillbookError
}

export interface Applied {
  readonly pending: ReadonlyArray<Pending>
  /** What was left for good, because the user had changed it. */
  readonly warnings: ReadonlyArray<Warning>
}

export const pendingRemedies = ({ write, cause }: Pending): ReadonlyArray<Remedy> => {
  const global = !("project" in write)
  return cause.code === "changed-meanwhile"
    ? [remedy("merge your edit and finish it", "update", { global })]
    : [remedy("finish it once that is fixed", "status", { global })]
}

/** What to tell the user after `finishWrites`. */
export const warningsOf = ({ pending, warnings }: Applied): ReadonlyArray<Warning> => [
  ...warnings,
  ...new Map(
    pending.map((one): [string, Warning] => [
      one.cause.message,
      { code: one.cause.code, message: `A write is pending. ${one.cause.message}`, remedies: pendingRemedies(one) },
    ]),
  ).values(),
]

/** The copies, in the user's folders and in this project, whose writes are unfinished. */
export const pendingCopies = (pending: ReadonlyArray<Pending>, project: Project | undefined): ReadonlyArray<Copy> =>
  pending.flatMap(({ write, places }) =>
    places.flatMap(({ root, path }): ReadonlyArray<Copy> => {
      const state = { state: "pending" as const, differences: [] }
      if ("project" in write) {
        const folder = lastPart(parentOf(path)) === PLUGINS ? parentOf(parentOf(path)) : parentOf(path)
        return root === project?.root
          ? [{ name: write.name, kind: write.kind, scope: "project", folder, ...state }]
          : []
      }
      const [kind, name] = isPluginKey(write.subject)
        ? (["plugin", write.subject.slice(0, -1)] as const)
        : (["skill", path] as const)
      return [{ name, kind, scope: "user", folder: root, ...state }]
    }),
  )
