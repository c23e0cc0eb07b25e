import * as Effect from "effect/Effect"
import { plugins } from "../../catalog/plugin/tables.js"
import { type Member, pluginMember, skillMember } from "../../catalog/set/members.js"
import { toName } from "../../catalog/skill/name.js"
import { isPluginOn, isSwitchedOn, skills, skillsByPlugin } from "../../catalog/skill/tables.js"
import { parseFileList } from "../../files/file-list.js"
import { readBlobs } from "../../ledger/library.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import type { Policy } from "./policy.js"

/** For each item of `revoked` that names one of these, a sentence that says so. */
export const revokedIn = ({ revoked }: Policy, names: ReadonlyArray<string>, digests: () => ReadonlyArray<string>) => {
  const known = new Set(revoked.length > 0 ? names.map(toName) : [])
  const own = revoked.some(({ digest }) => digest) ? digests() : []
  return revoked
    .filter(({ name, digest }) =>
      name ? known.has(toName(name)) : own.some((one) => one.startsWith(`sha256:${digest}`)),
    )
    .map(({ name, digest, reason }) => `${name ?? `sha256:${digest}`} is revoked${reason ? `: ${reason}` : ""}`)
}

export interface RevokedMember {
  readonly member: Member
  readonly file: string
  readonly reason: string
}

/** What is switched on in a whole catalog although a policy revokes it. It reads file lists, but no files. */
export const revokedBy = Effect.fnUntraced(function* (all: ReadonlyArray<Policy>, catalog: Catalog) {
  const policies = all.filter(({ revoked }) => revoked.length > 0)
  if (policies.length === 0) return []
  const members = [
    ...[...catalog.all(skills).values()].filter((skill) => isSwitchedOn(catalog, skill)).map(skillMember),
    ...[...catalog.all(plugins).values()].filter(({ id }) => isPluginOn(catalog, id)).map(pluginMember),
  ]
  const byDigest = policies.some(({ revoked }) => revoked.some(({ digest }) => digest))
  const lists = yield* readBlobs(byDigest ? members.map(({ record }) => record.digest) : [])
  return members.flatMap((member): ReadonlyArray<RevokedMember> => {
    const { kind, name, record } = member
    const names = [name, record.asked, ...(kind === "skill" ? skillsByPlugin.valuesOf(record) : [])]
    const list = lists.get(record.digest)
    const digests = () => [
      record.digest,
      ...(kind === "skill" && record.upstream ? [record.upstream] : []),
      ...(list ? parseFileList(list).map(({ digest }) => digest) : []),
    ]
    return policies
      .flatMap((policy) => revokedIn(policy, names, digests).map((reason) => ({ member, file: policy.file, reason })))
      .slice(0, 1)
  })
})
