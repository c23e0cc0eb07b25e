import { mkdirSync, rmSync } from "node:fs"
import { dirname, join } from "node:path"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { realPath } from "../../../adapters/agent-folders/places.js"
import { removeIfEmpty } from "../../../adapters/agent-folders/rewrite.js"
import { readFolder } from "../../../adapters/filesystem/read-folder.js"
import { writeAtomically } from "../../../adapters/filesystem/write-atomically.js"
import { memoryStore } from "../../../adapters/memory/store.js"
import { addFrom } from "../../../core/app/add-from.js"
import { isEditorsOwn } from "../../../core/app/dev/last-good.js"
import { isError, located } from "../../../core/catalog/skill/read/problem.js"
import { withName } from "../../../core/catalog/skill/rename.js"
import { byPath } from "../../../core/files/tree/path.js"
import type { LoadedFile, Tree } from "../../../core/files/tree/tree.js"
import { layoutOf } from "../../../core/install/discover/layout.js"
import { survey } from "../../../core/install/discover/survey.js"
import { readLooseSkill } from "../../../core/install/read/read-skill.js"
import { readingOf } from "../../../core/install/read/reading.js"
import { checkSource } from "../../../core/install/validate-source.js"
import { Misused, Refused, type Warning } from "../../../core/kernel/errors.js"
import { originOf } from "../../../core/kernel/origin.js"
import { count } from "../../../core/kernel/text.js"
import { isRunnablePackage } from "../../../core/runnable/package/read-package.js"
import type { OpenSource } from "../../../core/source/sources.js"
import { WELL_KNOWN } from "../../../core/source/well-known-site.js"
import type { Cli } from "../cli.js"
import { quoted } from "../doctor/finding.js"
import { onFile } from "../files.js"
import { authorsFolder } from "./folder.js"
import { manifestsFor, ownSkills } from "./manifests.js"
import { ignoredByGit, remoteOf } from "./remote.js"
import { asTreeFile, siteFor } from "./site.js"

interface Options {
  readonly out?: string
  readonly url?: string
  readonly key?: string
  readonly rotate?: boolean
}

/** A folder that cannot be read is left to the publishing of packages, which says why. */
export const holdsSkills = (folder: string): Promise<boolean> =>
  Effect.gen(function* () {
    const tree = yield* readFolder(folder)
    const { skillFolders, manifests } = layoutOf(tree)
    return skillFolders.length + manifests.size > 0 && !(yield* isRunnablePackage(tree))
  }).pipe(
    Effect.orElseSucceed(() => false),
    Effect.runPromise,
  )

const refusal = (causes: ReadonlyArray<string>) =>
  new Refused({ code: "invalid-skill", message: `${causes.slice(0, 10).join("\n")}\nNothing was written.` })

/** Reads what is about to be published as `add --all` would. */
const readBack = Effect.fnUntraced(function* (source: OpenSource, files: Tree["files"]) {
  const tree = { ...source.tree, files: files.toSorted(byPath) }
  const report = yield* addFrom({ ...source, tree }, { all: true, list: true, scripts: "keep", whole: true })
  // Plugins are installed one at a time, so only a clash within one, or between loose skills, is a fault.
  const twins = Object.values(Arr.groupBy(report.skills, ({ plugin, asked }) => `${plugin}:${asked}`)).filter(
    (same) => same.length > 1,
  )
  if (twins.length > 0)
    return yield* refusal(
      twins.map((same) => `${same.map(({ path }) => path).join(" and ")} have one name. Rename one.`),
    )
  const { offers } = yield* survey({ ...source, tree })
  const remote = new Set(offers.flatMap((offer) => (offer.kind === "remote" ? offer.id : [])))
  const lost = report.skipped.filter(({ path, name }) => !remote.has(name ?? path))
  const warnings: ReadonlyArray<Warning> = lost.map(({ path, reason }) => ({
    code: "skipped",
    message: `Skillbook's add leaves out ${path}: ${reason}`,
  }))
  return { skills: report.skills.map(({ asked }) => asked), warnings }
})

const writeAll = (folder: string, files: ReadonlyArray<LoadedFile>) =>
  Effect.forEach(files, ({ path, bytes }) =>
    onFile("write", join(folder, path), () => {
      const real = realPath(join(folder, path))
      mkdirSync(dirname(real), { recursive: true })
      writeAtomically(real, bytes)
      return join(folder, path)
    }),
  )

const asRepository = Effect.fnUntraced(function* (source: OpenSource, typed: string) {
  const root = source.origin.location
  const { address, subfolder, isGitHub, ...publisher } = remoteOf(root)
  const { files, marketplace, plugins, warnings } = yield* manifestsFor(yield* survey(source), publisher)
  const others = source.tree.files.filter(({ path }) => !files.some((file) => file.path === path))
  const read = yield* readBack(source, [...others, ...files.map(asTreeFile)])
  const whole = quoted(address && !subfolder ? address : root)
  const from = address && subfolder && isGitHub ? quoted(`${address}/${subfolder}`) : whole
  if (address && subfolder) {
    const message =
      "Claude Code reads a marketplace only at the top of a repository. Publish there for others to use it."
    warnings.push({ code: "not-at-top", message })
  }
  return {
    skills: read.skills,
    written: yield* writeAll(typed, files),
    next: address
      ? "Once it is committed and pushed, anyone installs it with:"
      : "It has no git remote yet. On this computer, install it with:",
    install: {
      skillbook: [`skillbook add ${from}`],
      claudeCode: [
        `claude plugin marketplace add ${whole}`,
        ...plugins.map((plugin) => `claude plugin install ${quoted(`${plugin}@${marketplace}`)}`),
      ],
      skills: [`npx skills add ${from}`],
    },
    warnings: [...warnings, ...read.warnings],
  }
})

const asSite = Effect.fnUntraced(function* (source: OpenSource, folder: string, url = "https://YOUR-SITE") {
  const found = yield* survey(source)
  const drafts = yield* Effect.forEach(ownSkills(found), ({ path }) =>
    readLooseSkill(readingOf(source, found.listing), path),
  )
  const twins = drafts.filter(({ name }, at) => drafts.findIndex((one) => one.name === name) < at)
  if (drafts.length === 0)
    return yield* refusal(["An index lists skills, and there is none that can be taken by itself."])
  if (twins.length > 0) return yield* refusal(twins.map(({ name }) => `Two skills are named ${name}. Rename one.`))
  // Installers look for SKILL.md in that letter case, and under the name that the index gives.
  const served = drafts.map((draft) => ({
    ...draft,
    files: draft.files.map((file) =>
      file.path === draft.card.entry ? { ...file, path: "SKILL.md", bytes: withName(file.bytes, draft.name) } : file,
    ),
  }))
  const { files, removed, unpacked } = yield* siteFor(served, folder)
  const { skills, warnings } = yield* readBack(source, unpacked)
  const written = yield* writeAll(folder, files)
  for (const path of removed.map((one) => join(folder, one))) {
    yield* onFile("remove", path, () => {
      rmSync(path)
      removeIfEmpty(dirname(path))
    })
  }
  const install = { skillbook: [`skillbook add ${quoted(url)}`], skills: [`npx skills add ${quoted(url)}`] }
  return {
    skills,
    written,
    next: "Once that folder is served as a site, anyone installs from it with:",
    install,
    warnings,
  }
})

const publish = Effect.fnUntraced(function* (typed: string, { out, url, key, rotate }: Options) {
  if (key || rotate)
    return yield* new Misused({
      code: "usage",
      message: "Only a runnable skill is signed, so --key and --rotate do not apply here.",
    })
  if (url && !out) return yield* new Misused({ code: "usage", message: "--url says where --out is served. Give both." })
  const root = yield* authorsFolder(typed)
  const site = out === undefined ? undefined : join(out, WELL_KNOWN)
  const isIgnored = site ? () => false : ignoredByGit(root)
  const isSource = ({ path }: { readonly path: string }) =>
    !isIgnored(path) && !isEditorsOwn(path) && !`/${path}`.includes(`${WELL_KNOWN}/`)
  const read = yield* readFolder(root)
  const tree = { ...read, files: read.files.filter(isSource), unsafe: read.unsafe.filter(isSource) }
  const source = { tree, origin: originOf({ kind: "path", location: root }), lone: false, warnings: [] }
  const { problems } = yield* checkSource(source, typed)
  if (problems.some(isError)) return yield* refusal(problems.filter(isError).map(located))
  const published = site ? yield* asSite(source, site, url) : yield* asRepository(source, typed)
  const advice = problems.map((problem) => ({ code: problem.code, message: located(problem) }))
  return { ...published, warnings: [...published.warnings, ...advice] }
})

const MOST_COMMANDS = 6

const firstOf = (lines: ReadonlyArray<string>) =>
  lines.length > MOST_COMMANDS + 1
    ? [...lines.slice(0, MOST_COMMANDS), `# and ${lines.length - MOST_COMMANDS} more, which --json lists`]
    : lines

/** `publish`, for a folder of ordinary skills. It opens no library. */
export const publishSkills = (cli: Cli, typed: string, options: Options) =>
  cli.runLocal(
    publish(typed, options),
    ({ skills, written, next, install, warnings }) => {
      cli.warn(warnings)
      return [
        ...(written.length > 0 ? written.map((path) => `Wrote ${path}`) : ["There was nothing to write."]),
        `An install finds ${count(skills.length, "skill")}. ${next}`,
        ...Object.values(install).map((lines) => ["", ...firstOf(lines)].join("\n  ")),
      ].join("\n")
    },
    memoryStore(),
  )
