import { availableParallelism } from "node:os"
import { defineConfig } from "vitest/config"

const project = (name: string, testTimeout: number) => ({
  test: {
    name,
    include: [`${name}/**/*.test.{ts,tsx}`],
    setupFiles: ["properties/support/scratch-home.ts"],
    testTimeout,
    hookTimeout: testTimeout,
  },
})

/** The tests of the library's commands, which run once more with a server as the store. */
const onServer = {
  test: {
    ...project("hosts", 120_000).test,
    name: "cli-on-server",
    include: [
      "hosts/cli/{cli,answers}.test.ts",
      "hosts/cli/commands/{add,add-remote,context,plugin}.test.ts",
      "hosts/mcp/{stdio,runnable-tools}.test.ts",
    ],
    setupFiles: ["properties/support/scratch-home.ts", "properties/support/on-server.ts"],
  },
}

export default defineConfig({
  test: {
    // The default leaves a core free, which on two cores doubles the time.
    maxWorkers: availableParallelism(),
    projects: [
      project("core", 30_000),
      project("adapters", 60_000),
      project("hosts", 120_000),
      onServer,
      project("properties", 180_000),
      project("docs", 120_000),
    ],
  },
})
