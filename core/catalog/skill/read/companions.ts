import { isRecord } from "effect/Predicate"
import type { LoadedFile } from "../../../files/tree/tree.js"
import { textOf } from "../../../kernel/text.js"
import { lineAt } from "./body.js"
import { switchOf } from "./field.js"
import { maxFrontmatterBytes, readFields } from "./frontmatter.js"
import { type Report, reportTo } from "./problem.js"

/** Not the tail of a URL or of a longer path, though `./` or `${DIR}/` may come first. */
const mention = /(?<![\w-]\/?|\.\.\/)(?:scripts|references)\/(?:[\p{L}\p{N}_./-]{1,200}\.[a-zA-Z\d]+|[\w/-]*\w)/gu
const maxNamed = 20

export const reportMissingCompanions = (text: string, files: ReadonlyArray<LoadedFile>, report: Report): void => {
  const mentions = [...text.matchAll(mention)].filter(([path]) => !files.some((file) => file.path === path))
  if (!mentions[0]) return
  const paths = [...new Set(mentions.map(([path]) => path))]
  const named =
    paths.slice(0, maxNamed).join(", ") + (paths.length > maxNamed ? ` and ${paths.length - maxNamed} more` : "")
  report.warning(
    "missing-companions",
    lineAt(text, mentions[0].index),
    `The skill refers to files that did not come with it: ${named}. Add its folder or archive to get them.`,
  )
}

export const policyPath = "agents/openai.yaml"

/** Whether Codex's settings file lets the model choose the skill by itself. */
export const allowsImplicitInvocation = (bytes: Uint8Array, report: Report): boolean => {
  if (bytes.length > maxFrontmatterBytes) {
    report.warning("ignored-field", 1, "The file is over 32 KiB, so its policy is not read. Shorten it.")
    return true
  }
  // The other settings belong to Codex, and their faults are not this library's concern.
  const policy = readFields(textOf(bytes), 1, "warning", reportTo([], policyPath)).get("policy")
  if (policy?.salvaged) report.warning("ignored-field", policy.line, "policy is ignored until it is valid YAML.")
  if (!policy || !isRecord(policy.value)) return true
  return switchOf(policy.value.allow_implicit_invocation, "allow_implicit_invocation", policy.line, report) ?? true
}
