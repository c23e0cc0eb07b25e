// npm run release-check -- [--all]
// Installs the last commit as users would, outside the checkout, and tries each part of it.
// A build takes minutes, so without --all only the tarball is tried with every Node and npm.
import assert from "node:assert/strict"
import { execFileSync, spawnSync } from "node:child_process"
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { root } from "../support/cli.js"
import { scratchEnvironment } from "../support/scratch-environment.js"
import { type Toolchain, toolchainsIn } from "./toolchains.js"

const all = process.argv.includes("--all")
const work = mkdtempSync(join(tmpdir(), "skillbook-release-"))
process.on("exit", () => rmSync(work, { recursive: true, force: true }))
const newFolder = () => mkdtempSync(join(work, "folder-"))

const run = (program: string, args: ReadonlyArray<string>, cwd: string, env = process.env) =>
  execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: 2 ** 28 })

const step = <A>(what: string, task: () => A) => {
  const start = performance.now()
  try {
    const result = task()
    console.log(`ok  ${what} (${Math.round((performance.now() - start) / 1000)} s)`)
    return result
  } catch (error) {
    console.error(`FAILED  ${what}\n${error.message}\n${error.stdout ?? ""}`)
    process.exit(1)
  }
}

/** A scratch home, in which npm still finds its settings and its cache. */
const npmSettings = Object.fromEntries(
  ["userconfig", "globalconfig", "cache"].map((name) => [
    `npm_config_${name}`,
    run("npm", ["config", "get", name], root).trim(),
  ]),
)
const asNewUser = ({ env }: Toolchain) => ({ ...env, ...npmSettings, ...scratchEnvironment(newFolder()) })

const readme = readFileSync(join(root, "README.md"), "utf8")
const [mainJob, tests] = Array.from(readme.matchAll(/^npm ci && ([^#\n]+)/gm), ([, command]) => command.trim())
assert.ok(mainJob && tests, "The README has two commands that start with npm ci")

/** What depends on SQLite's driver: the store's contract, and the kill drills. */
const DRIVER_TESTS =
  "adapters/sqlite properties/store-contract properties/faults/faults.test -t '^(?!.*([pP]ostgres|kill-folders|kill-sync|race-))'"

const cloneWith = (toolchain: Toolchain) => {
  const clone = newFolder()
  run("git", ["clone", "--quiet", root, clone], work)
  step(`npm ci in a clone, on ${toolchain.name}`, () => run("npm", ["ci"], clone, asNewUser(toolchain)))
  return clone
}

const followReadme = (clone: string, toolchain: Toolchain) => {
  // The suite that runs the first release needs the addon, so with --all a suite may skip.
  const env = { ...asNewUser(toolchain), ...(all && { CI: undefined }) }
  for (const command of [mainJob, all ? tests : `${tests} -- ${DRIVER_TESTS}`]) {
    step(`${command}, on ${toolchain.name}`, () => run("sh", ["-c", command], clone, env))
  }
}

/** Without its install script, Skillbook works at once, or on Node 20 after the command that it prints. */
const installGlobally = (tarball: string, toolchain: Toolchain) => {
  const [prefix, env] = [newFolder(), asNewUser(toolchain)]
  const needsAddon = toolchain.nodeMajor <= 20
  run(
    "npm",
    ["install", "--global", "--prefix", prefix, tarball, ...(needsAddon ? ["--ignore-scripts"] : [])],
    work,
    env,
  )
  const skillbook = (...args: Array<string>) =>
    spawnSync(join(prefix, "bin/skillbook"), args, { env, encoding: "utf8" })
  if (needsAddon) {
    const { stderr } = skillbook("list")
    run("sh", ["-c", /^ +(npm .*)$/m.exec(stderr)?.[1] ?? assert.fail(stderr)], work, env)
  }
  assert.equal(skillbook("add", join(root, "docs/examples/release-notes")).status, 0)
  const { stdout, stderr } = skillbook("list")
  assert.deepEqual([stdout.includes("release-notes"), stderr], [true, ""])
}

const installAndUse = (spec: string, toolchain: Toolchain) => {
  const [project, env] = [newFolder(), asNewUser(toolchain)]
  writeFileSync(join(project, "package.json"), JSON.stringify({ private: true, type: "module" }))
  run("npm", ["install", "--engine-strict", "--allow-git=root", spec], project, env)
  for (const file of ["use.mjs", "types.ts"]) cpSync(join(import.meta.dirname, "consumer", file), join(project, file))
  run("node", ["use.mjs"], project, env)
  return project
}

const checkTypes = (project: string) => {
  const flags = "--noEmit --strict --skipLibCheck --module nodenext --target es2022".split(" ")
  run(process.execPath, [join(root, "node_modules/typescript/bin/tsc"), ...flags, "types.ts"], project)
}

const toolchains = toolchainsIn(work)
const [oldest, newest] = [toolchains[0], toolchains.at(-1)]

// npm 12 builds no addon, so its clone serves every Node that has SQLite of its own.
const clone = cloneWith(newest)
for (const toolchain of toolchains) {
  if (all) followReadme(toolchain === newest ? clone : cloneWith(toolchain), toolchain)
  else if (toolchain.npmMajor === newest.npmMajor) followReadme(clone, toolchain)
}

const packed = step("npm pack", () => run("npm", ["pack", "--ignore-scripts"], clone, newest.env))
const tarball = join(clone, packed.trim().split("\n").at(-1))
step("publint", () => run("npx", ["--no", "--", "publint", "--strict", tarball], root))
step("are-the-types-wrong", () => run("npx", ["--no", "--", "attw", tarball, "--profile", "esm-only"], root))

for (const toolchain of toolchains) {
  step(`a global install of the tarball, on ${toolchain.name}`, () => installGlobally(tarball, toolchain))
  const fromGit = toolchain === oldest || toolchain === newest
  const specs = [
    ...(all || !fromGit ? [["the tarball", tarball]] : []),
    ...(all || fromGit ? [["a git URL", `git+${pathToFileURL(root)}`]] : []),
  ]
  for (const [from, spec] of specs) {
    const what = `from ${from}, on ${toolchain.name}`
    const project = step(`CLI, MCP, web app and exports ${what}`, () => installAndUse(spec, toolchain))
    if (all || toolchain === newest) step(`types ${what}`, () => checkTypes(project))
  }
}
