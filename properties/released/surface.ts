// What a program written against a build can rely on, as one line for each command, flag, route, export and field.
import { spawn } from "node:child_process"
import { once } from "node:events"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { createInterface } from "node:readline"
import { pathToFileURL } from "node:url"
import { newUser } from "../support/cli.js"
import { jsonAnswers } from "./json-answers.js"

const load = (root, path) => import(pathToFileURL(join(root, path)).href)

function* commandLines(command, words = "skillbook") {
  yield `command ${words}`
  for (const [n, { variadic }] of command.registeredArguments.entries()) {
    yield `argument ${words} #${n}`
    if (variadic) yield `argument ${words} #${n}...`
  }
  for (const { short, long, required, argChoices = [] } of command.options) {
    for (const flag of [short, long].filter(Boolean)) yield `flag ${words} ${flag}${required ? " VALUE" : ""}`
    for (const choice of argChoices) yield `flag ${words} ${long} ${choice}`
  }
  for (const child of command.commands) {
    for (const name of [child.name(), ...child.aliases()]) yield* commandLines(child, `${words} ${name}`)
  }
}

const commands = async (root) => {
  const [{ buildProgram }, { Cli }] = [await load(root, "hosts/cli/program.ts"), await load(root, "hosts/cli/cli.ts")]
  return [...commandLines(await buildProgram(new Cli(false)))]
}

const exported = async (root) => {
  const lines = []
  for (const [entry, target] of Object.entries(JSON.parse(readFileSync(join(root, "package.json"), "utf8")).exports)) {
    lines.push(`entry ${entry}`)
    if (!target.default) continue
    for (const [name, value] of Object.entries(await load(root, target.default))) {
      lines.push(`export ${entry} ${name}: ${typeof value}`)
    }
  }
  const [{ openSkillbook, operations }, { memoryStore }] = [
    await load(root, "dist/lib/index.js"),
    await load(root, "dist/lib/memory.js"),
  ]
  const library = await openSkillbook({ store: memoryStore() })
  const members = { library, thread: library.thread("t"), operation: operations.list }
  await library.close()
  return [
    ...lines,
    ...Object.entries(members).flatMap(([of, value]) => Object.keys(value).map((key) => `member ${of}.${key}`)),
  ]
}

/** An input may not gain a required field, and an output may not lose one. */
function* schemaLines(schema, at, document, isInput) {
  const { $ref, properties = {}, required = [], items, anyOf = [], enum: values = [] } = schema ?? {}
  if ($ref)
    return yield* schemaLines(
      $ref
        .split("/")
        .slice(1)
        .reduce((node, key) => node[key], document),
      at,
      document,
      isInput,
    )
  for (const [name, field] of Object.entries(properties)) {
    yield `${at}.${name}`
    if (required.includes(name) !== isInput) yield `${at}.${name} ${isInput ? "optional" : "always"}`
    yield* schemaLines(field, `${at}.${name}`, document, isInput)
  }
  if (isInput) for (const value of values) yield `${at} = ${value}`
  if (items) yield* schemaLines(items, `${at}[]`, document, isInput)
  for (const member of anyOf) yield* schemaLines(member, at, document, isInput)
}

function* routeLines(document) {
  const schemaOf = (body) => body?.content?.["application/json"]?.schema
  for (const [path, methods] of Object.entries(document.paths)) {
    for (const [method, { requestBody, responses }] of Object.entries(methods)) {
      const route = `route ${method.toUpperCase()} ${path}`
      yield route
      yield* schemaLines(schemaOf(requestBody), `${route} input`, document, true)
      if (method === "post" || !methods.post)
        yield* schemaLines(schemaOf(responses?.[200]), `${route} output`, document, false)
    }
  }
}

const served = async (bin) => {
  const user = newUser({}, bin)
  const server = spawn(process.execPath, [bin, "--json", "serve", "--port", "0"], { env: user.env })
  try {
    const { url } = JSON.parse((await once(createInterface(server.stdout), "line"))[0])
    const headers = { Authorization: `Bearer ${(await user.run(["token"])).stdout.trim()}` }
    const statusOf = async (path) => `GET ${path}: ${(await fetch(url + path, { headers })).status}`
    const document = await (await fetch(`${url}/api/v1/openapi.json`, { headers })).json()
    const mcp = await fetch(`${url}/mcp`, {
      method: "POST",
      headers: { ...headers, Accept: "application/json, text/event-stream", "Content-Type": "application/json" },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" }),
    })
    const { tools } = JSON.parse(/\{.*\}/.exec(await mcp.text())[0]).result
    return [
      ...routeLines(document),
      ...(await Promise.all(["/health", "/api/v1/whoami", "/.well-known/agent-skills/index.json"].map(statusOf))),
      ...tools.flatMap(({ name, inputSchema }) => [
        `tool ${name}`,
        ...schemaLines(inputSchema, `tool ${name}`, {}, true),
      ]),
    ]
  } finally {
    server.kill()
  }
}

const binOf = (root) => join(root, "dist/cli/main.cjs")

/** The parts of the surface of the built checkout at `root`. */
export const parts = {
  commands,
  exports: exported,
  routes: (root) => served(binOf(root)),
  json: (root) => jsonAnswers(binOf(root)),
}
