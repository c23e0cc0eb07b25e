import type { ErrorWith } from "../kernel/operation.js"
import { SOURCE_ERRORS } from "../source/errors.js"
/** What opening a source and reading a skill or plugin in it can fail with. */
export const INSTALL_ERRORS = [
  ...SOURCE_ERRORS,
  "nothing-to-add",
  "invalid-skill",
  "invalid-plugin",
  "invalid-pattern",
  "invalid-variable",
] as const

export type InstallError = ErrorWith<(typeof INSTALL_ERRORS)[number]>
