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

export default defineConfig({
  test: {
    // The default leaves a core free, which on two cores doubles the time.
    maxWorkers: availableParallelism(),
    projects: [
      project("core", 30_000),
      project("adapters", 60_000),
      project("hosts", 120_000),
      project("properties", 180_000),
      project("docs", 120_000),
    ],
  },
})
