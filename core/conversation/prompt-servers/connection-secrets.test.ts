// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are references to the environment
import { expect, it } from "vitest"
import { literalSecrets } from "./connection-secrets.js"

const stdio = (args, env = {}) => ({ transport: "stdio", command: "server", args, env })
const http = (url, headers = {}) => ({ transport: "http", url, headers })

it.each([
  [stdio([], { GITHUB_TOKEN: "abc", LOG_LEVEL: "debug" }), ["GITHUB_TOKEN"]],
  [stdio([], { GITHUB_TOKEN: "${GITHUB_TOKEN}" }), []],
  [
    stdio(["--api-key", "abc", "--key-file", "a.pem", "--secret=abc", "--no-auth", "--quiet"]),
    ["--api-key", "--secret"],
  ],
  [stdio(["--header", "Authorization: Bearer abc"]), ["Authorization"]],
  [stdio(["postgres://me:abc@localhost/db"]), ["argument 1"]],
  [http("https://a.example/mcp", { Authorization: "Bearer abc", "X-Team": "docs" }), ["Authorization"]],
  [http("https://a.example/mcp?token=${TOKEN}", { Authorization: "Bearer ${TOKEN}" }), []],
  [http("https://me:abc@a.example/mcp?api_key=abc"), ["the URL", "api_key"]],
])("finds the secrets spelled out in %j", (connection, names) => expect(literalSecrets(connection)).toEqual(names))
