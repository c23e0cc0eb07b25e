import { isScript } from "../../catalog/skill/read/scripts.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { Refused } from "../../kernel/errors.js"
import { count } from "../../kernel/text.js"
import { findingsOf } from "../findings.js"
import type { Policy } from "./policy.js"
import { revokedIn } from "./revoked.js"
import { covers } from "./source-name.js"

/** A skill or plugin as a policy sees it. */
export interface Candidate {
  readonly name: string
  /** Its own name, the one it came with, and those of a plugin's skills. */
  readonly names: ReadonlyArray<string>
  /** As `sourceName` spells them: its own, then those of a plugin's skills. With none, `sources` does not apply. */
  readonly sources: ReadonlyArray<string>
  readonly files: ReadonlyArray<LoadedFile>
  /** Of its file lists and its files. Worked out only if a digest is revoked. */
  readonly digests: () => ReadonlyArray<string>
  readonly whole?: boolean | undefined
  /** Whether it is in a project's folders without being in its lock. */
  readonly unmanaged?: boolean | undefined
}

export interface Violation {
  readonly name: string
  readonly rule: string
  readonly file: string
  readonly reason: string
}

export const readsFiles = ({ scripts, failOn, revoked }: Policy): boolean =>
  scripts === "deny" || failOn !== undefined || revoked.some(({ digest }) => digest)

const andMore = ({ length }: ReadonlyArray<unknown>) => (length > 1 ? ` (and ${length - 1} more)` : "")

const describeSource = (source: string) =>
  source === "own"
    ? 'it is your own ("own")'
    : source === "unknown"
      ? 'it has no recorded source ("unknown")'
      : `it comes from ${source}`

function* brokenRules(policy: Policy, candidate: Candidate): Generator<readonly [rule: string, reason: string]> {
  const { sources, files } = candidate
  const [source] = sources
  const denied = sources.find((source) => policy.deny.some((pattern) => covers(pattern, source)))
  if (denied) yield ["sources.deny", `${describeSource(denied)}, which is denied`]
  else if (source && source !== "own" && policy.allow?.every((pattern) => !covers(pattern, source)))
    yield ["sources.allow", `${describeSource(source)}, which is not allowed`]

  for (const reason of revokedIn(policy, candidate.names, candidate.digests)) yield ["revoked", reason]

  if (policy.whole === "deny" && candidate.whole) yield ["whole", "it is a whole plugin, with what runs by itself"]
  if (policy.unmanaged === "deny" && candidate.unmanaged) yield ["unmanaged", "the lock does not name it"]
  const scripts = policy.scripts === "deny" ? files.filter(isScript) : []
  if (scripts[0]) yield ["scripts", `it has the script ${scripts[0].path}${andMore(scripts)}`]
  const findings = policy.failOn ? findingsOf(files, policy.failOn) : []
  if (findings[0]) {
    const { severity, code, path, line, message } = findings[0]
    yield ["failOn", `it has a ${severity} finding, ${code}, at ${path}:${line}${andMore(findings)}: ${message}`]
  }
}

export const violationsOf = (policies: ReadonlyArray<Policy>, candidate: Candidate): ReadonlyArray<Violation> =>
  policies.flatMap((policy) =>
    Array.from(brokenRules(policy, candidate), ([rule, reason]) => ({
      name: candidate.name,
      rule,
      file: policy.file,
      reason: reason.replace(/\.$/, ""),
    })),
  )

/** Undefined if there are none. `outcome` is the sentence that says what became of the request. */
export const refusalFor = (found: ReadonlyArray<Violation>, outcome: string): Refused<"policy"> | undefined => {
  const violations = [...new Map(found.map((one) => [JSON.stringify(one), one])).values()]
  const [first] = violations
  if (!first) return undefined
  const { name, rule, file, reason } = first
  const more =
    violations.length > 1
      ? ` There ${violations.length > 2 ? "are" : "is"} ${count(violations.length - 1, "more breach", "more breaches")}.`
      : ""
  return new Refused({
    code: "policy",
    message: `The rule ${rule} in ${file} refuses ${name}: ${reason}.${more}\n${outcome}`,
    details: violations.slice(1).map((one) => ({
      subject: one.name,
      note: `${one.rule}${one.file === file ? "" : ` in ${one.file}`}: ${one.reason}`,
    })),
    facts: { name, rule, file, violations },
  })
}
