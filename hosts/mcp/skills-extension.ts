import { createHash } from "node:crypto"
import type { ServerContext } from "@modelcontextprotocol/server"
import { type Skill, type SkillReadResult, SkillsExtension, skillEntry } from "@modelcontextprotocol/server/ext/skills"
import * as Effect from "effect/Effect"
import { call, type OutputOf } from "../../core/app/client.js"
import { lintSkill } from "../../core/catalog/skill/read/lint.js"
import { isError } from "../../core/catalog/skill/read/problem.js"
import { withName } from "../../core/catalog/skill/rename.js"
import { Misused } from "../../core/kernel/errors.js"
import { validTextOf } from "../../core/kernel/text.js"
import { type Asker, answer, ifFound, type Session } from "./session.js"
import { mimeTypeOf, parseSkillUri, skillUri } from "./skill-uri.js"

const ENTRY = "SKILL.md"
const PAGE_SIZE = 100

type Shown = OutputOf<"show">

/** A model can read resources by itself, so only the skills that it may load are served. */
const findServed = (name: string) =>
  Effect.map(ifFound(call("show", { name })), (skill) =>
    skill?.name === name && skill.enabled && skill.kind === "skill" && skill.modelInvocable ? skill : undefined,
  )

/** The extension wants the entry spelled SKILL.md, and holding the name in its URI. */
const servedPath = ({ entry }: Shown, path: string) => (path === entry ? ENTRY : path)

const bytesOf = Effect.fnUntraced(function* (skill: Shown, served: string) {
  const stored = skill.files.find(({ path }) => servedPath(skill, path) === served)
  const file = stored && (yield* ifFound(call("showFile", { name: skill.name, path: stored.path })))
  return file && (served === ENTRY ? withName(file.bytes, skill.name) : file.bytes)
})

/**
 * Hosts compare the frontmatter with their own reading of the file, so the SDK parses it and not the library.
 * Undefined for a skill that breaks the Agent Skills rules, which the extension may not carry.
 */
const manifestOf = Effect.fnUntraced(function* (name: string) {
  const skill = yield* findServed(name)
  const bytes = skill && (yield* bytesOf(skill, ENTRY))
  if (!bytes || lintSkill(bytes, { path: ENTRY, folder: name, profile: "spec" }).some(isError)) return undefined
  const parsed = yield* Effect.orElseSucceed(
    Effect.tryPromise(() => skillEntry(name, { [ENTRY]: bytes })),
    () => undefined,
  )
  if (!parsed) return undefined
  const asServed = { digest: `sha256:${createHash("sha256").update(bytes).digest("hex")}`, size: bytes.length }
  const resources = skill.files.map(({ path, digest, size }) => ({
    uri: skillUri(name, servedPath(skill, path)),
    ...(path === skill.entry ? asServed : { digest, size }),
  }))
  return { uri: skillUri(name, ENTRY), frontmatter: parsed.frontmatter, resources } satisfies Skill
})

/** A listing knows no URL, so skills for particular sites are reached by their URIs alone. */
const listSkills = Effect.fnUntraced(function* (cursor: string | undefined, { inFolders }: Asker) {
  const after = cursor === undefined ? "" : parseSkillUri(cursor)?.name
  if (after === undefined)
    return yield* new Misused({ code: "usage", message: "The cursor is not one that skills/list gave." })
  const found = yield* call("loadable", { after, limit: PAGE_SIZE + 1, except: inFolders() })
  const page = found.slice(0, PAGE_SIZE)
  const manifests = yield* Effect.forEach(page, ({ name }) => manifestOf(name))
  const last = found.length > PAGE_SIZE ? page.at(-1) : undefined
  return {
    skills: manifests.filter((skill) => skill !== undefined),
    ...(last && { nextCursor: skillUri(last.name, ENTRY) }),
  }
})

const getSkill = (uri: string) => {
  const wanted = parseSkillUri(uri)
  return wanted?.path === ENTRY ? manifestOf(wanted.name) : Effect.succeed(undefined)
}

const readFile = Effect.fnUntraced(function* (uri: string) {
  const wanted = parseSkillUri(uri)
  const skill = wanted && (yield* findServed(wanted.name))
  const bytes = skill && (yield* bytesOf(skill, wanted.path))
  if (!bytes) return undefined
  // A byte order mark stays, so that the text still has its file's digest.
  const text = validTextOf(bytes, { keepBom: true })
  const mimeType = mimeTypeOf(wanted.path)
  const result: SkillReadResult =
    text === undefined
      ? { bytes, mimeType: mimeType ?? "application/octet-stream" }
      : { text, mimeType: mimeType ?? "text/plain" }
  return result
})

const listResources = ({ inFolders }: Asker) =>
  Effect.map(call("loadable", { except: inFolders() }), (all) =>
    all.map(({ name, description }) => ({ uri: skillUri(name, ENTRY), name, description, mimeType: "text/markdown" })),
  )

export const skillsExtension = (session: Session, askerOf: (context: ServerContext) => Asker): SkillsExtension =>
  new SkillsExtension({
    source: {
      list: ({ cursor }, context) => answer(session, context, listSkills(cursor, askerOf(context))),
      get: (uri, context) => answer(session, context, getSkill(uri)),
      read: (uri, context) => answer(session, context, readFile(uri)),
      listResources: (context) => answer(session, context, listResources(askerOf(context))),
    },
  })
