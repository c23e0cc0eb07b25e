// Real agent clients, run headless with no network, a dummy key, and a scripted stand-in for the model.
import { execFile } from "node:child_process"
import { existsSync, readFileSync, symlinkSync } from "node:fs"
import { dirname, join } from "node:path"
import { bin } from "../support/cli.js"
import { write } from "../support/folders.js"
import { needs, onPath } from "../support/needs.js"
import { scratch } from "../support/scratch.js"

const installed = process.env.SKILLBOOK_TEST_AGENTS
const program = (path) => join(installed, "node_modules", path)

export const hasAgents = () =>
  needs("SKILLBOOK_TEST_AGENTS", installed) && needs("bubblewrap", onPath("bwrap")) && needs("ripgrep", onPath("rg"))

/** Each run has a network namespace of its own, so the port is always free. */
const PORT = 8399
const MODEL = `http://127.0.0.1:${PORT}`
const KEY = "dummy"

/** Settings come from flags and the environment. Only Gemini CLI needs some in the user's own files. */
const clients = {
  "claude-code": () => ({
    command: [program("@anthropic-ai/claude-code-linux-x64/claude")],
    asking: (prompt, args) => ["-p", prompt, ...args],
    env: {
      ANTHROPIC_BASE_URL: MODEL,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
    },
  }),
  codex: () => ({
    command: [process.execPath, program("@openai/codex/bin/codex.js")],
    asking: (prompt, args) => [
      "exec",
      "--skip-git-repo-check",
      ...[
        'model_provider="stand-in"',
        `model_providers.stand-in={name="stand-in",base_url="${MODEL}/v1",env_key="STAND_IN_KEY",wire_api="responses"}`,
        "analytics.enabled=false",
        "check_for_update_on_startup=false",
        // Otherwise it waits one second for an MCP server, which is too little on a busy machine.
        "mcp_optional_startup_grace_ms=0",
      ].flatMap((setting) => ["-c", setting]),
      ...args,
      prompt,
    ],
    env: { STAND_IN_KEY: KEY },
  }),
  "gemini-cli": ({ home, cwd }) => {
    const settings = {
      security: { auth: { selectedType: "gemini-api-key" } },
      model: { name: "gemini-2.5-flash" },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
    }
    const file = join(home, ".gemini/settings.json")
    write(
      home,
      ".gemini/settings.json",
      JSON.stringify({ ...(existsSync(file) && JSON.parse(readFileSync(file, "utf8"))), ...settings }),
    )
    write(home, ".gemini/trustedFolders.json", JSON.stringify({ [cwd]: "TRUST_FOLDER" }))
    return {
      command: [process.execPath, program("@google/gemini-cli/bundle/gemini.js")],
      asking: (prompt, args) => ["-p", prompt, ...args],
      env: {
        GOOGLE_GEMINI_BASE_URL: MODEL,
        GEMINI_API_KEY: KEY,
        GEMINI_CLI_NO_RELAUNCH: "true",
      },
    }
  },
  opencode: () => ({
    command: [program("opencode-linux-x64/bin/opencode")],
    asking: (prompt, args) => ["run", ...args, prompt],
    env: {
      ANTHROPIC_API_KEY: KEY,
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        model: "anthropic/claude-sonnet-4-5",
        provider: { anthropic: { options: { baseURL: `${MODEL}/v1` } } },
      }),
    },
  }),
}

const stringsIn = (value) =>
  typeof value === "string"
    ? [value]
    : value && typeof value === "object"
      ? Object.values(value).flatMap(stringsIn)
      : []

/** One of the agents, for a user from `newUser`. It finds the built command line as `skillbook` on its PATH. */
export const agentFor = (user, id) => {
  const { command, asking, env } = clients[id](user)
  const programs = scratch()
  symlinkSync(bin, join(programs, "skillbook"))
  const { HOME, SKILLBOOK_HOME, CLAUDE_CONFIG_DIR } = user.env
  const PATH = [programs, dirname(process.execPath), "/usr/bin", "/bin"].join(":")

  /** Runs the agent's program with these arguments. `turns` are what the model says, in order. */
  const run = (args, turns = []) =>
    new Promise((resolve) => {
      const folder = scratch()
      write(folder, "script.json", JSON.stringify(turns))
      const record = join(folder, "requests.jsonl")
      const standIn = [
        process.execPath,
        join(import.meta.dirname, "model-stand-in.mjs"),
        PORT,
        join(folder, "script.json"),
        record,
      ]
      const confined = [
        "--dev-bind",
        "/",
        "/",
        "--unshare-net",
        "--unshare-pid",
        "--proc",
        "/proc",
        "--die-with-parent",
        ...standIn,
        ...command,
        ...args,
      ]
      const options = {
        cwd: user.cwd,
        env: { HOME, SKILLBOOK_HOME, CLAUDE_CONFIG_DIR, PATH, DO_NOT_TRACK: "1", ...env },
        timeout: 170_000,
      }
      const child = execFile(onPath("bwrap"), confined.map(String), options, (_, stdout, stderr) => {
        const lines = existsSync(record) ? readFileSync(record, "utf8").trimEnd().split("\n") : []
        const requests = lines.map((line) => JSON.parse(line)).flatMap(({ isTurn, body }) => (isTurn ? [body] : []))
        /** `received` is all the text of each request. */
        resolve({
          status: child.exitCode,
          stdout,
          stderr,
          requests,
          received: requests.map((body) => stringsIn(body).join("\n")),
        })
      })
    })

  /** One headless conversation, which must succeed. */
  const ask = async (prompt, { turns = [], args = [] } = {}) => {
    const ended = await run(asking(prompt, args), turns)
    if (ended.status !== 0) throw new Error(`${id} ended with ${ended.status}: ${ended.stderr}${ended.stdout}`)
    return ended
  }
  return { run, ask }
}
