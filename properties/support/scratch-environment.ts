import { mkdirSync } from "node:fs"
import { join } from "node:path"

/** Skillbook and its peers write into agents' folders, so no test or benchmark may see the real ones. */
export const scratchEnvironment = (root: string) => {
  const home = join(root, "home")
  mkdirSync(home)
  return {
    HOME: home,
    USERPROFILE: home,
    SKILLBOOK_HOME: join(home, ".skillbook"),
    CLAUDE_CONFIG_DIR: join(home, ".claude"),
    SKILLBOOK_TEST_ROOT: root,
    DISABLE_TELEMETRY: "1",
    DO_NOT_TRACK: "1",
    SKILLBOOK_STORE: undefined,
    SKILLS_REGISTRY: undefined,
    GITHUB_TOKEN: undefined,
    GH_TOKEN: undefined,
    GITHUB_SERVER_URL: undefined,
    XDG_CONFIG_HOME: undefined,
    CODEX_HOME: undefined,
    // Nothing here uses TLS, and reading certificates would add to the start of every process.
    NODE_EXTRA_CA_CERTS: undefined,
  }
}
