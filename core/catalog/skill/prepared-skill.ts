import * as Effect from "effect/Effect"
import { packFiles } from "../../files/file-list.js"
import { type Blob, blobOf, type Hashing, Sha256 } from "../../kernel/digest.js"
import { newId } from "../../kernel/ids.js"
import type { Draft } from "./read/draft.js"
import { type Skill, SkillId } from "./skill.js"

/** A hashed skill that has yet to be given its name and command. */
export interface PreparedSkill extends Omit<Skill, "name" | "command" | "createdAt" | "updatedAt"> {
  readonly command: Draft["command"]
  readonly blobs: ReadonlyArray<Blob>
}

export type Provenance = Pick<Skill, "source" | "origin" | "scripts" | "plugin">

export const toPrepared = (sha256: Hashing, id: string, draft: Draft, provenance: Provenance): PreparedSkill => {
  const { digest, blobs } = packFiles(sha256, draft.files)
  const card = blobOf(sha256, JSON.stringify(draft.card))
  return {
    id: SkillId.make(id, { disableValidation: true }),
    asked: draft.name,
    kind: draft.kind,
    command: draft.command,
    digest,
    card: card.digest,
    ...provenance,
    ...(provenance.origin && { upstream: digest }),
    blobs: [...blobs, card],
  }
}

/** Hashes drafts and gives each an id. This is slow work, to be done before deciding. */
export const prepare = (drafts: ReadonlyArray<Provenance & { readonly draft: Draft }>) =>
  Effect.map(Effect.all([Sha256, newId]), ([sha256, batch]) =>
    drafts.map(({ draft, ...provenance }, n) => toPrepared(sha256, `${batch}-${n.toString(36)}`, draft, provenance)),
  )

export const prepareOne = (draft: Draft, provenance: Provenance) =>
  Effect.map(Effect.all([Sha256, newId]), ([sha256, id]) => toPrepared(sha256, id, draft, provenance))

export const commandFor = (wanted: Draft["command"], name: string): string | null =>
  wanted === undefined ? `/${name}` : wanted

/** The record of a skill under its final name. In place of `previous`, it keeps that skill's id and age. */
export const toSkill = (
  { blobs: _, ...prepared }: PreparedSkill,
  place: Pick<Skill, "name" | "command">,
  now: string,
  previous?: Skill,
): Skill => ({
  ...prepared,
  ...place,
  id: previous?.id ?? prepared.id,
  createdAt: previous?.createdAt ?? now,
  updatedAt: now,
})
