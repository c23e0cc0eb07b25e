// The publisher's side of a discovery index (0.2.0).
import { writeTarGz } from "../files/archive/write.js"
import type { LoadedFile } from "../files/tree/tree.js"

export const WELL_KNOWN = "/.well-known/agent-skills"

/** The same bytes each time and on every computer, so an index can state their digest without keeping them. */
export const artifactFor = (name: string, files: ReadonlyArray<LoadedFile>) => {
  const [lone] = files
  return lone && files.length === 1
    ? { type: "skill-md", file: "SKILL.md", media: "text/markdown; charset=utf-8", bytes: lone.bytes }
    : { type: "archive", file: `${name}.tar.gz`, media: "application/gzip", bytes: writeTarGz(files) }
}

/** Clients pass over an entry whose description is longer than the format allows. */
export const listedDescription = (description: string): string => description.slice(0, 1024).toWellFormed()

export const indexOf = <Listing>(skills: ReadonlyArray<Listing>) => ({
  $schema: "https://schemas.agentskills.io/discovery/0.2.0/schema.json",
  skills,
})
