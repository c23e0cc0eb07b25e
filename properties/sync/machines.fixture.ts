import { execFileSync } from "node:child_process"
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import * as Effect from "effect/Effect"
import { policyFiles } from "../../adapters/filesystem/policy-files.js"
import { gitRepositories } from "../../adapters/git/repositories.js"
import { teamServers } from "../../adapters/http-client/team-servers.js"
import { policyGate } from "../../core/app/policy/gate.js"
import { readFiles } from "../../core/catalog/content.js"
import { PolicyFiles } from "../../core/inspect/policy/policy-files.js"
import { perform } from "../../core/kernel/operation.js"
import { textOf } from "../../core/kernel/text.js"
import { Gate } from "../../core/ledger/gate.js"
import { runnableOperations } from "../../core/runnable/operations.js"
import { syncStatus } from "../../core/sync/status.js"
import { sync } from "../../core/sync/sync.js"
import { storeAt } from "../../hosts/node/store.js"
import { newWorld } from "../policy/world.fixture.js"
import type { Changes } from "../support/git-repository.js"
import { scratch } from "../support/scratch.js"

const gitIn =
  (cwd: string) =>
  (...args: string[]) =>
    String(
      execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], { cwd, stdio: "pipe" }),
    )

/** An empty bare repository, and ways for a person to change it. */
export const newRemote = () => {
  const url = scratch()
  const git = gitIn(url)
  git("init", "--bare", "--quiet", "--template=", "--initial-branch=trunk")
  mkdirSync(join(url, "hooks"))
  const clone = () => {
    const folder = scratch()
    gitIn(folder)("clone", "--quiet", url, ".")
    return folder
  }
  /** Commits in a clone, and pushes. */
  const byHand = (changes: Changes) => {
    const folder = clone()
    for (const [name, content] of Object.entries(changes)) {
      const path = join(folder, name)
      rmSync(path, { force: true, recursive: true })
      if (content === null) continue
      mkdirSync(dirname(path), { recursive: true })
      if (typeof content === "string" || content instanceof Uint8Array) writeFileSync(path, content)
      else if ("link" in content) symlinkSync(content.link, path)
      else writeFileSync(path, content.script, { mode: 0o755 })
    }
    const inClone = gitIn(folder)
    inClone("add", "--all")
    inClone("commit", "--allow-empty", "--quiet", "-m", "By hand")
    inClone("push", "--quiet", "origin", "HEAD:trunk")
  }
  return {
    ...{ url, git, clone, byHand },
    commits: () => git("rev-list", "--branches").split("\n").filter(Boolean),
    paths: () => git("ls-tree", "-r", "--name-only", "trunk").split("\n").filter(Boolean),
    read: (path: string) => git("show", `trunk:${path}`),
    /** Runs a shell script before each push is taken, which it refuses by failing. Without one, all are taken. */
    beforePush: (script?: string) =>
      script === undefined
        ? rmSync(join(url, "hooks/pre-receive"), { force: true })
        : writeFileSync(join(url, "hooks/pre-receive"), `#!/bin/sh\n${script}\n`, { mode: 0o755 }),
  }
}

/** A computer with these agents' folders. `onDisk` keeps its library where the command line finds it too. */
export const newMachine = (url: string, { agents = [".claude"], onDisk = false } = {}) => {
  const home = scratch()
  const state = join(home, ".skillbook")
  for (const folder of agents) mkdirSync(join(home, folder))
  const world = newWorld(onDisk ? storeAt(join(state, "library.sqlite")) : undefined, { home })
  const policies = policyFiles(state, () => world.project)
  const running = (operation, input) =>
    world.provided(
      perform(operation, input).pipe(
        Effect.provide([gitRepositories(state), teamServers(state)]),
        Effect.provideService(Gate, policyGate(policies)),
        Effect.provideService(PolicyFiles, policies),
      ),
    )

  /** Each skill's switch and texts, by name. */
  const skills = async () => {
    const listed = await world.must("list")
    const reading = Effect.forEach(listed, ({ name, digest, enabled }) =>
      Effect.map(readFiles(digest, name), (files) => [
        name,
        { enabled, files: Object.fromEntries(files.map(({ path, bytes }) => [path, textOf(bytes)])) },
      ]),
    )
    return Object.fromEntries(await Effect.runPromise(world.provided(reading)))
  }
  const linkedFile = (name: string) => join(home, ".claude/skills", name, "SKILL.md")
  return Object.assign(world, {
    ...{ state, skills, linkedFile },
    env: {
      ...process.env,
      HOME: home,
      USERPROFILE: home,
      SKILLBOOK_HOME: state,
      CLAUDE_CONFIG_DIR: join(home, ".claude"),
    },
    sync: (input = {}) => Effect.runPromise(running(sync, { url, ...input })),
    /** Gives a failure as a value. */
    trySync: (input = {}) => Effect.runPromise(Effect.merge(running(sync, { url, ...input }))),
    syncStatus: () => Effect.runPromise(running(syncStatus, {})),
    run: (name: string, input = {}) => Effect.runPromise(running(runnableOperations[name], input)),
    text: async (name: string) => (await skills())[name]?.files["SKILL.md"],
    linkedText: (name: string) => (existsSync(linkedFile(name)) ? readFileSync(linkedFile(name), "utf8") : undefined),
  })
}
