// Each Node with each npm that runs on it, as a PATH.
import { execFileSync } from "node:child_process"
import { mkdirSync, symlinkSync } from "node:fs"
import { delimiter, dirname, join } from "node:path"
import { needs, node22 } from "../support/needs.js"

export interface Toolchain {
  readonly name: string
  readonly nodeMajor: number
  readonly npmMajor: number
  readonly env: NodeJS.ProcessEnv
}

const newest = process.env.SKILLBOOK_TEST_NODE_NEWEST

/** Node 20 compiles SQLite's addon, quickly. Later ones get no compiler, and none downloads a prebuilt addon. */
const compilerFor = (node: string, major: number) => ({
  npm_config_build_from_source: "true",
  ...(major > 20
    ? { CC: "false", CXX: "false", npm_config_nodedir: dirname(dirname(node)) }
    : { CFLAGS: "-O0", CXXFLAGS: "-O0 -w", JOBS: "max" }),
})

export const toolchainsIn = (work: string): ReadonlyArray<Toolchain> => {
  const npms = [11, 12]
  const packages = npms.map((major) => `npm${major}@npm:npm@${major}`)
  execFileSync("npm", ["install", "--prefix", work, "--no-save", "--loglevel", "error", ...packages])
  const nodes = [
    process.execPath,
    ...(needs("SKILLBOOK_TEST_NODE22", node22) ? [String(node22)] : []),
    ...(needs("SKILLBOOK_TEST_NODE_NEWEST", newest) ? [String(newest)] : []),
  ]
  // `npm run` passes its own settings on, and they would follow us into other projects.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_(config_(\w*prefix|node_gyp|allow_\w+)|(?!config_)\w+)$/.test(name),
  )
  return nodes.flatMap((node, n) => {
    const nodeMajor = Number(execFileSync(node, ["-p", "parseInt(process.versions.node)"], { encoding: "utf8" }))
    // npm 12 needs Node 22.
    return (nodeMajor > 20 ? npms : [11]).map((npmMajor) => {
      const bin = join(work, `bin-${n}-${npmMajor}`)
      mkdirSync(bin)
      symlinkSync(node, join(bin, "node"))
      for (const name of ["npm", "npx"]) {
        symlinkSync(join(work, `node_modules/npm${npmMajor}/bin/${name}-cli.js`), join(bin, name))
      }
      const env = {
        ...Object.fromEntries(inherited),
        ...compilerFor(node, nodeMajor),
        npm_config_loglevel: "error",
        PATH: bin + delimiter + process.env.PATH,
      }
      return { name: `Node ${nodeMajor}, npm ${npmMajor}`, nodeMajor, npmMajor, env }
    })
  })
}
