import { isScript } from "../catalog/skill/read/scripts.js"
import type { LoadedFile } from "../files/tree/tree.js"
import { textOf } from "../kernel/text.js"
import type { Finding } from "./finding.js"

const rules = [
  { severity: "high", code: "hook", pattern: /^hooks:/, message: "Declares hooks, which run by themselves." },
  { severity: "medium", code: "shell-line", pattern: /(?:^|\s)!`/, message: "Runs a command when it is loaded." },
] as const

/** What the files of one skill or plugin can do. */
export const findingsOf = (files: ReadonlyArray<LoadedFile>): ReadonlyArray<Finding> =>
  files.flatMap((file): ReadonlyArray<Finding> => {
    const { path } = file
    if (isScript(file))
      return [{ severity: "low", code: "script", path, line: 1, message: "Is a script.", subject: path }]
    return textOf(file.bytes)
      .split("\n")
      .flatMap((text, index) =>
        rules
          .filter(({ pattern }) => pattern.test(text))
          .map(({ severity, code, message }) => ({ severity, code, path, line: index + 1, message, subject: "" })),
      )
  })
