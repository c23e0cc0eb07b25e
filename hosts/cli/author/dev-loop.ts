import { spawn } from "node:child_process"
import { existsSync, realpathSync } from "node:fs"
import { dirname, join, relative, sep } from "node:path"
import { watch } from "chokidar"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Queue from "effect/Queue"
import { confined, realPath } from "../../../adapters/agent-folders/places.js"
import { isAsideName } from "../../../adapters/agent-folders/set-aside.js"
import { openSession } from "../../../adapters/dev-session/session.js"
import { readFolder } from "../../../adapters/filesystem/read-folder.js"
import { memoryStore } from "../../../adapters/memory/store.js"
import { isEditorsOwn, lastGoodOf } from "../../../core/app/dev/last-good.js"
import type { Served } from "../../../core/app/dev/served.js"
import { type FoldersByKind, foldersByKind, versionOf } from "../../../core/app/dev/version.js"
import { domains } from "../../../core/app/domains.js"
import { isEntry } from "../../../core/catalog/skill/read/entry.js"
import { destinationOrUsual, type Where } from "../../../core/delivery/agents/destination.js"
import { below } from "../../../core/delivery/paths.js"
import { addressOf } from "../../../core/delivery/plan/layout.js"
import { isIgnored, lastPart } from "../../../core/files/tree/path.js"
import type { Tree } from "../../../core/files/tree/tree.js"
import { somePaths } from "../../../core/install/read/file-warnings.js"
import { Misused, NotFound, reasonOf } from "../../../core/kernel/errors.js"
import { originOf } from "../../../core/kernel/origin.js"
import { noProgress, Progress } from "../../../core/kernel/progress.js"
import { count } from "../../../core/kernel/text.js"
import { Follower, nobody } from "../../../core/ledger/follower.js"
import { libraryLayer } from "../../../core/ledger/library.js"
import { skillbookHome } from "../../node/home.js"
import { skippedLines } from "../add/render.js"
import type { Cli } from "../cli.js"
import { explain } from "../failure.js"
import { problemLine } from "../problems.js"
import { inert, inertData, paintNotice } from "../terminal.js"
import { authorsFolder } from "./folder.js"

export interface DevOptions extends Where {
  readonly whole?: boolean | undefined
}

const isInside = (folder: string, path: string) => below(folder, path) !== undefined

/** Waits for the next save. An editor saves in several steps, so it also waits until they have stopped. */
const savesIn = Effect.fnUntraced(function* (cli: Cli, root: string, isOutput: (path: string) => boolean) {
  const saves = yield* Queue.sliding<void>(1)
  const ignored = (path: string) => {
    const inside = relative(root, path).replaceAll(sep, "/")
    return (
      inside.split("/").some((name) => isIgnored(name) || isAsideName(name)) || isEditorsOwn(inside) || isOutput(inside)
    )
  }
  const watcher = yield* Effect.acquireRelease(
    Effect.sync(() => watch(root, { ignored, ignoreInitial: true, followSymlinks: false })),
    (open) => Effect.promise(() => open.close()),
  )
  // Raw events too: the library drops a change that closely follows another.
  const saved = () => void saves.unsafeOffer(undefined)
  watcher.on("all", saved).on("raw", saved)
  watcher.on("error", (cause) => cli.warn([{ code: "file", message: `Some saves may be missed: ${reasonOf(cause)}` }]))
  yield* Effect.async<void>((resume) => void watcher.once("ready", () => resume(Effect.void)))
  const settle = Effect.zipRight(Effect.sleep("80 millis"), Queue.poll(saves))
  return Effect.zipRight(Queue.take(saves), Effect.repeat(settle, { until: Option.isNone, times: 12 }))
})

/** A process of its own that ends the session once this one's end of a pipe closes, which even SIGKILL brings about. */
const startGuard = (session: string) =>
  Effect.sync(() => {
    const options = { detached: true, windowsHide: true, cwd: dirname(session) }
    const args = [realpathSync(process.argv[1] ?? ""), "dev", session, "--guard"]
    const env = { ...process.env, SKILLBOOK_HOME: skillbookHome() }
    // Without a guard, the next command ends the session.
    spawn(process.execPath, args, { ...options, env, stdio: ["pipe", "ignore", "ignore"] })
      .on("error", () => {})
      .unref()
  })

/** Agents' folders inside the author's are where dev writes, and so no part of its source. */
const outputsIn = (root: string, folders: FoldersByKind, tree: Tree) => {
  const addresses = [...folders.skill, ...folders.plugin].map((folder) => realPath(addressOf(folder)))
  const own = addresses.flatMap((path) => below(root, path) || [])
  const hasOthers = tree.files.some(({ path }) => isEntry(lastPart(path)) && !own.some((one) => isInside(one, path)))
  // Unless that is where the author keeps the skills. A visible one, such as `skills`, is always theirs.
  const outputs = hasOthers ? own.filter((folder) => folder.startsWith(".")) : []
  return (path: string) => outputs.some((folder) => isInside(folder, path))
}

/** A plugin's draft takes the plugin's place, so a skill of it that was installed by itself stays beside the draft. */
const copiesBeside = (served: Served, folders: FoldersByKind, isReplaced: (place: string) => boolean) =>
  served.skills
    .flatMap(({ asked, plugin }) => (plugin ? folders.skill.map((folder) => join(addressOf(folder), asked)) : []))
    .filter((place) => existsSync(join(place, "SKILL.md")) && !isReplaced(realPath(place)))
    .map((place) => `Agents also see ${place}, which is no draft. To try the draft alone, unlink or disable that one.`)

const digestsOf = (served: Served | undefined) =>
  new Map([
    ...(served?.skills ?? []).map(({ name, digest }) => [name, digest] as const),
    ...(served?.plugins ?? []).map(({ id, digest }) => [`plugin ${id}`, digest] as const),
  ])

const changesBetween = (earlier: Served | undefined, later: Served) => {
  const [before, after] = [digestsOf(earlier), digestsOf(later)]
  const groups = {
    serving: [...after.keys()].filter((name) => !before.has(name)),
    updated: [...after.keys()].filter((name) => before.has(name) && before.get(name) !== after.get(name)),
    removed: [...before.keys()].filter((name) => !after.has(name)),
  }
  return Object.entries(groups).flatMap(([verb, names]) => (names.length > 0 ? `${verb} ${somePaths(names)}` : []))
}

const inEmptyLibrary = <A, E, R>(work: Effect.Effect<A, E, R>) =>
  work.pipe(
    Effect.provide(Layer.provideMerge(libraryLayer(domains), memoryStore())),
    Effect.provideService(Follower, nobody),
  )

/** Keeps a folder live until it is interrupted. */
export const devLoop = Effect.fnUntraced(
  function* (cli: Cli, typed: string, { whole = false, ...where }: DevOptions) {
    const root = yield* authorsFolder(typed)
    const folders = yield* destinationOrUsual(where).pipe(
      Effect.flatMap(foldersByKind),
      // With no agent on this computer there is still MCP.
      Effect.catchIf(
        (error) => error instanceof Misused && !where.agents,
        () => Effect.succeed({ skill: [], plugin: [] }),
      ),
    )
    const isOutput = outputsIn(root, folders, yield* readFolder(root))
    yield* cli.signals.trap
    const session = yield* openSession(skillbookHome())
    yield* startGuard(session.folder)
    const nextSave = yield* savesIn(cli, root, isOutput)
    const origin = originOf({ kind: "path", location: root })
    let live: { readonly tree: Tree; readonly served: Served } | undefined
    let shown: ReadonlyArray<string> = []
    const tell = (text: string) => cli.note(`${paintNotice.dim(new Date().toTimeString().slice(0, 8))} ${inert(text)}`)

    /** Says only what is new since the last save, and when there is nothing left to fix. */
    const showProblems = (lines: ReadonlyArray<string>) => {
      for (const line of lines) if (!shown.includes(line)) cli.note(line)
      if (lines.length === 0 && shown.length > 0) tell("no problems")
      shown = lines
    }

    const serve = Effect.fnUntraced(function* (tree: Tree) {
      const source = { tree, origin, lone: false, warnings: [] }
      const { served, copies, renamed, skipped } = yield* inEmptyLibrary(versionOf(source, folders, whole))
      const sources = [
        root,
        ...tree.files.filter(({ path }) => isEntry(lastPart(path))).map(({ path }) => realPath(join(root, path))),
      ]
      // An agent that reads the author's own folder needs no copy, and that folder must never be moved.
      const places = copies
        .map((copy) => [confined(copy), copy.files] as const)
        .filter(([place]) => !sources.some((path) => isInside(place, path)))
      cli.warn(yield* session.show(served, new Map(places)))
      if (!live) {
        const readers = [...new Set(places.map(([place]) => dirname(place))), ...(cli.server ? [] : ["skillbook mcp"])]
        cli.note(inert(`Watching ${typed}, for ${readers.join(", ")}. Ctrl-C puts back what was there.`))
        if (skipped.length > 0) cli.note(["left out:", ...skippedLines(inertData(skipped))].join("\n"))
      }
      for (const change of changesBetween(live?.served, served)) tell(change)
      live = { tree, served }
      const isReplaced = (path: string) =>
        sources.some((one) => dirname(one) === path) || places.some(([place]) => place === path)
      return [
        ...renamed.map(
          ({ path, name, asked }) =>
            `${join(typed, path)} is served as ${name}, as another skill here is named ${asked}.`,
        ),
        ...copiesBeside(served, folders, isReplaced),
      ].map(inert)
    })

    const refresh = Effect.gen(function* () {
      const read = yield* readFolder(root)
      const isSource = ({ path }: { readonly path: string }) => !isOutput(path)
      const now = { ...read, files: read.files.filter(isSource), unsafe: read.unsafe.filter(isSource) }
      const { problems, isBroken, tree } = yield* lastGoodOf(
        { tree: now, origin, lone: false, warnings: [] },
        typed,
        live?.tree,
      )
      const isEmpty = problems.some(({ code }) => code === "no-skill-file")
      if (isEmpty && !live)
        return yield* new NotFound({
          code: "not-found",
          message: `There is no SKILL.md in ${typed}, or in any folder below.`,
        })
      const remarks = tree ? yield* serve(tree) : []
      const held = isBroken && !isEmpty ? ["What has an error stays at its last good version, if it had one."] : []
      return [...inertData(problems).map((problem) => problemLine(problem, paintNotice)), ...remarks, ...held]
    })

    showProblems(yield* refresh)
    const orExplained = Effect.catchAll(refresh, (error) =>
      Effect.succeed([explain(error), `Still serving ${count(live?.served.skills.length ?? 0, "skill")} as before.`]),
    )
    return yield* Effect.forever(Effect.zipRight(nextSave, Effect.map(orExplained, showProblems)))
  },
  Effect.provideService(Progress, noProgress),
)
