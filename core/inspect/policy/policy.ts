import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"
import { withUnixLines } from "../../catalog/skill/read/body.js"
import { yamlFields } from "../../catalog/skill/read/yaml-fields.js"
import { parentOf } from "../../files/tree/path.js"
import { didYouMean } from "../../kernel/did-you-mean.js"
import { Refused } from "../../kernel/errors.js"
import { validTextOf } from "../../kernel/text.js"
import { Severity } from "../finding.js"
import type { PolicyFile } from "./policy-files.js"
import { patternName, SOURCE_WORDS } from "./source-name.js"

export interface Revocation {
  readonly name?: string | undefined
  /** Hexadecimal: all of a SHA-256, or its start. */
  readonly digest?: string | undefined
  readonly reason?: string | undefined
}

export interface Policy {
  readonly file: string
  /** Without it, every source is allowed. */
  readonly allow: ReadonlyArray<string> | undefined
  readonly deny: ReadonlyArray<string>
  readonly scripts: "allow" | "deny" | undefined
  readonly whole: "allow" | "deny" | undefined
  readonly unmanaged: "allow" | "deny" | undefined
  readonly failOn: Severity | undefined
  readonly revoked: ReadonlyArray<Revocation>
}

export const onlyRevoking = (file: string, revoked: Policy["revoked"]): Policy => ({
  ...{ file, revoked, allow: undefined, deny: [] },
  ...{ scripts: undefined, whole: undefined, unmanaged: undefined, failOn: undefined },
})

type Path = ReadonlyArray<string | number>
type Read<A> = Either.Either<A, { readonly path: Path; readonly reason: string }>

const fault = (path: Path, reason: string) => Either.left({ path, reason })
const ruleAt = (path: Path) => path.filter(Predicate.isString).join(".")
const quoted = (value: unknown) => JSON.stringify(value).slice(0, 100)

const mapping = (value: unknown, path: Path, keys: ReadonlyArray<string>): Read<Readonly<Record<string, unknown>>> => {
  if (!Predicate.isRecord(value)) return fault(path, `${ruleAt(path)} takes the keys ${keys.join(", ")}.`)
  const unknown = Object.keys(value).find((key) => !keys.includes(key))
  if (unknown === undefined) return Either.right(value)
  const hint = didYouMean(unknown, keys) || ` The keys here are ${keys.join(", ")}.`
  return fault([...path, unknown], `There is no key ${quoted(unknown)}.${hint}`)
}

const oneOf = <Word extends string>(
  value: unknown,
  rule: string,
  words: ReadonlyArray<Word>,
): Read<Word | undefined> => {
  const word = words.find((word) => word === value)
  if (word || value === undefined) return Either.right(word)
  const given = value === null ? "empty." : `${quoted(value)}.${didYouMean(String(value), words)}`
  return fault([rule], `${rule} must be ${words.join(" or ")}, and is ${given}`)
}

/** One item by itself is a list of one. */
const listOf = <A>(value: unknown, path: Path, read: (item: unknown, path: Path) => Read<A>) =>
  Either.all([value ?? []].flat().map((item, n) => read(item, [...path, n])))

const textAt = (value: unknown, path: Path): Read<string> =>
  (typeof value === "string" || typeof value === "number") && String(value).trim() !== ""
    ? Either.right(String(value).trim())
    : fault(path, `${ruleAt(path)} takes text, not ${quoted(value)}.`)

const patternIn = (folder: string) => (value: unknown, path: Path) =>
  Either.flatMap(textAt(value, path), (typed): Read<string> => {
    const pattern = patternName(typed, folder)
    if (pattern !== undefined) return Either.right(pattern)
    const hint =
      didYouMean(typed, SOURCE_WORDS) ||
      (/^\w[\w-]*(?:\/[\w.*/-]+)?$/.test(typed)
        ? ` Did you mean "github.com/${typed}"?`
        : " Write one host/owner/repo, or a path from / or ./, to each item.")
    return fault(path, `${quoted(typed)} names no source.${hint}`)
  })

const revocation = (value: unknown, path: Path): Read<Revocation> =>
  Either.gen(function* () {
    const entry = yield* mapping(value, path, ["name", "digest", "reason"])
    const text = (key: string) => (entry[key] == null ? Either.right(undefined) : textAt(entry[key], [...path, key]))
    const [name, digest, reason] = yield* Either.all([text("name"), text("digest"), text("reason")])
    if (!name === !digest) return yield* fault(path, "An item of revoked takes either a name or a digest.")
    if (name && /[*/,]/.test(name)) return yield* fault(path, `${quoted(name)} is not the name of one skill or plugin.`)
    const hex = digest && /^(?:sha256:)?([0-9a-f]{12,64})$/.exec(digest.toLowerCase())?.[1]
    if (digest && !hex) return yield* fault(path, `A digest is 12 to 64 hexadecimal digits, not ${quoted(digest)}.`)
    return { name, digest: hex, reason }
  })

const rulesIn = (file: string, value: unknown): Read<Policy> =>
  Either.gen(function* () {
    const rules = yield* mapping(value, [], ["sources", "scripts", "whole", "failOn", "unmanaged", "revoked"])
    const { allow, deny } = yield* mapping(rules.sources ?? {}, ["sources"], ["allow", "deny"])
    if (allow === null) {
      return yield* fault(["sources", "allow"], "sources.allow is empty. List sources, or write [] to allow none.")
    }
    const [pattern, answers] = [patternIn(parentOf(file)), ["allow", "deny"] as const]
    return {
      file,
      allow: allow === undefined ? undefined : yield* listOf(allow, ["sources", "allow"], pattern),
      deny: yield* listOf(deny, ["sources", "deny"], pattern),
      scripts: yield* oneOf(rules.scripts, "scripts", answers),
      whole: yield* oneOf(rules.whole, "whole", answers),
      unmanaged: yield* oneOf(rules.unmanaged, "unmanaged", answers),
      failOn: yield* oneOf(rules.failOn, "failOn", Severity.literals),
      revoked: yield* listOf(rules.revoked, ["revoked"], revocation),
    }
  })

/** Whatever is not understood refuses, since a rule that is passed over would let everything in. */
export const parsePolicy = (found: PolicyFile): Either.Either<Policy, Refused<"policy">> =>
  Either.gen(function* () {
    const file = found.path
    const broken = (reason: string, line?: number) =>
      new Refused({
        code: "policy",
        message: `The policy ${file}${line ? `:${line}` : ""} cannot be used. ${reason}\nNothing is let in until it is fixed.`,
        facts: { file, line },
      })
    if ("fault" in found) return yield* Either.left(broken(found.fault))
    const text = validTextOf(found.bytes)
    if (text === undefined || text.includes("\0")) return yield* Either.left(broken("Save it as UTF-8."))
    const lines = withUnixLines(text)
    const hasContent = lines.split("\n").some((line) => !/^(?:---)?\s*(?:#.*)?$/.test(line))
    const { fields } = yield* Either.mapLeft(yamlFields(hasContent ? lines : "", 1), ({ line, reason }) =>
      broken(`${reason.replace(/; please use .*|\.$/, "")}.`, line),
    )
    const byKey = new Map(fields.map((field) => [field.key, field]))
    const repeated = fields.find((field) => byKey.get(field.key) !== field)
    if (repeated) return yield* Either.left(broken(`The key ${repeated.key} appears twice.`, repeated.line))
    const rules = rulesIn(file, Object.fromEntries(fields.map(({ key, value }) => [key, value])))
    return yield* Either.mapLeft(rules, ({ path: [key, ...rest], reason }) => {
      const field = byKey.get(String(key))
      return broken(reason, rest.length > 0 ? field?.lineOf?.(rest) : field?.line)
    })
  })
