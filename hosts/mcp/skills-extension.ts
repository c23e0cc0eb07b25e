import { type Skill, type SkillReadResult, SkillsExtension, skillEntry } from "@modelcontextprotocol/server/ext/skills"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { readBlob, readFileList } from "../../core/catalog/content.js"
import type { Entry } from "../../core/catalog/entries.js"
import { currentEntries } from "../../core/catalog/entries.js"
import { lintSkill } from "../../core/catalog/skill/read/lint.js"
import { isError } from "../../core/catalog/skill/read/problem.js"
import { withName } from "../../core/catalog/skill/rename.js"
import type { FileEntry } from "../../core/files/file-list.js"
import { digestOf, Sha256 } from "../../core/kernel/digest.js"
import { Misused } from "../../core/kernel/errors.js"
import { requireAccess } from "../../core/kernel/operation.js"
import { answer, type Session } from "./session.js"
import { mimeTypeOf, parseSkillUri, skillUri } from "./skill-uri.js"

const ENTRY = "SKILL.md"
const PAGE_SIZE = 100

/** A model can read resources by itself, so these are the skills that it may load. */
const served = requireAccess("read").pipe(
  Effect.zipRight(currentEntries),
  Effect.map((all) =>
    all.filter(({ skill, card, enabled }) => enabled && skill.kind === "skill" && card.modelInvocable),
  ),
)

/** A listing knows no URL, so skills for particular sites are reached by their URIs alone. */
const listed = Effect.map(served, (all) => all.filter(({ card }) => card.sites.length === 0))

/** The extension wants the entry spelled SKILL.md, and holding the name in its URI. */
const filesOf = ({ skill, card }: Entry) =>
  Effect.map(readFileList(skill.digest, skill.name), (files) =>
    files.map((file) => (file.path === card.entry ? { ...file, path: ENTRY } : file)),
  )

const bytesOf = ({ skill }: Entry, { path, digest }: FileEntry) =>
  Effect.map(readBlob(digest, `${path} of ${skill.name}`), (bytes) =>
    path === ENTRY ? withName(bytes, skill.name) : bytes,
  )

/**
 * Hosts compare this with their own reading of the file, so it is the SDK's and not the library's lenient one.
 * Undefined for a skill that breaks the Agent Skills rules, which the extension may not carry.
 */
const frontmatterOf = (name: string, bytes: Uint8Array): Effect.Effect<Skill["frontmatter"] | undefined> =>
  lintSkill(bytes, { path: ENTRY, folder: name, profile: "spec" }).some(isError)
    ? Effect.succeed(undefined)
    : Effect.match(
        Effect.tryPromise(() => skillEntry(name, { [ENTRY]: bytes })),
        { onSuccess: ({ frontmatter }) => frontmatter, onFailure: () => undefined },
      )

const manifestOf = Effect.fnUntraced(function* (entry: Entry) {
  const { name } = entry.skill
  const files = yield* filesOf(entry)
  const main = files.find(({ path }) => path === ENTRY)
  const bytes = main && (yield* bytesOf(entry, main))
  const frontmatter = bytes && (yield* frontmatterOf(name, bytes))
  if (!frontmatter) return undefined
  const asServed = { digest: digestOf(yield* Sha256, bytes), size: bytes.length }
  const resources = files.map(({ path, digest, size }) => ({
    uri: skillUri(name, path),
    ...(path === ENTRY ? asServed : { digest, size }),
  }))
  return { uri: skillUri(name, ENTRY), frontmatter, resources } satisfies Skill
})

const listSkills = Effect.fnUntraced(function* (cursor: string | undefined) {
  const after = cursor === undefined ? "" : parseSkillUri(cursor)?.name
  if (after === undefined)
    return yield* new Misused({ code: "usage", message: "The cursor is not one that skills/list gave." })
  const remaining = (yield* listed).filter(({ skill }) => skill.name > after)
  const page = remaining.slice(0, PAGE_SIZE)
  const manifests = yield* Effect.forEach(page, (entry) =>
    Effect.catchTag(manifestOf(entry), "NotFound", () => Effect.succeed(undefined)),
  )
  const last = remaining.length > PAGE_SIZE ? page.at(-1) : undefined
  return {
    skills: manifests.filter((skill) => skill !== undefined),
    ...(last && { nextCursor: skillUri(last.skill.name, ENTRY) }),
  }
})

const locate = (uri: string) =>
  Effect.map(served, (all) => {
    const { name, path } = parseSkillUri(uri) ?? {}
    return { entry: all.find(({ skill }) => skill.name === name), path }
  })

const getSkill = Effect.fnUntraced(function* (uri: string) {
  const { entry, path } = yield* locate(uri)
  return entry && path === ENTRY ? yield* manifestOf(entry) : undefined
})

/** Keeps a byte order mark, so that the text still has its file's digest. */
const asText = Option.liftThrowable((bytes: Uint8Array) =>
  new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes),
)

const readFile = Effect.fnUntraced(function* (uri: string) {
  const { entry, path } = yield* locate(uri)
  const file = entry && (yield* filesOf(entry)).find((candidate) => candidate.path === path)
  if (!entry || !file) return undefined
  const bytes = yield* bytesOf(entry, file)
  return Option.match(asText(bytes), {
    onSome: (text): SkillReadResult => ({ text, mimeType: mimeTypeOf(file.path) ?? "text/plain" }),
    onNone: (): SkillReadResult => ({ bytes, mimeType: mimeTypeOf(file.path) ?? "application/octet-stream" }),
  })
})

const listResources = Effect.map(listed, (all) =>
  all.map(({ skill: { name }, card: { description } }) => ({
    uri: skillUri(name, ENTRY),
    name,
    description,
    mimeType: "text/markdown",
  })),
)

export const skillsExtension = (session: Session): SkillsExtension =>
  new SkillsExtension({
    source: {
      list: ({ cursor }, context) => answer(session, context, listSkills(cursor)),
      get: (uri, context) => answer(session, context, getSkill(uri)),
      read: (uri, context) => answer(session, context, readFile(uri)),
      listResources: (context) => answer(session, context, listResources),
    },
  })
