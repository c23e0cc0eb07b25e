import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import ts from "typescript"
import { expect, it } from "vitest"
import { remedy, retryWith } from "../../core/kernel/errors.js"
import { root } from "../../properties/support/cli.js"
import { Cli } from "../cli/cli.js"
import { buildProgram } from "../cli/program.js"
import { commandLineOf, remedySentence } from "./command-line.js"

function* nodesIn(node) {
  yield node
  for (const child of node.getChildren()) yield* nodesIn(child)
}

const nodesOf = (folder) =>
  readdirSync(join(root, folder), { recursive: true })
    .filter((path) => /(?<!\.test|\.fixture)\.ts$/.test(path))
    .flatMap((path) => {
      const text = readFileSync(join(root, folder, path), "utf8")
      return [...nodesIn(ts.createSourceFile(`${folder}/${path}`, text, ts.ScriptTarget.Latest, true))]
    })
const core = nodesOf("core")
const placed = (node, text) => `${node.getSourceFile().fileName}: ${text}`

it("words a remedy as a flag or a command, with values that a shell leaves alone", () => {
  expect(remedySentence(retryWith("keep them", { scripts: "keep" }))).toBe("To keep them, use --scripts keep.")
  expect(remedySentence(remedy("copy it", "copy", { name: "it's $HOME", to: null }))).toBe(
    `To copy it, run "skillbook copy 'it'\\''s $HOME' NEW".`,
  )
})

it("finds no flag or command of Skillbook's in the texts of core", () => {
  const texts = core.filter((node) => ts.isStringLiteralLike(node) || ts.isTemplateLiteralToken(node))
  expect(texts.length).toBeGreaterThan(1000)
  const naming = texts.filter(({ text }) => /"skillbook [a-z]|(?:[Uu]se|with|[Gg]ive|[Aa]dd) --[a-z]/.test(text))
  expect(naming.map((node) => placed(node, node.text))).toEqual([])
})

it("has a real command, with real options, for every remedy that is written out", async () => {
  const program = await buildProgram(new Cli(false))
  const calls = [...core, ...nodesOf("adapters")].filter(
    (node) =>
      ts.isCallExpression(node) && node.expression.getText() === "remedy" && ts.isStringLiteral(node.arguments[1]),
  )
  expect(calls.length).toBeGreaterThan(30)
  const unknown = calls.filter(({ arguments: [, operation, input] }) => {
    const fields = (input?.properties ?? []).flatMap(({ name }) => (name ? [[name.text, null]] : []))
    const words = commandLineOf(operation.text, Object.fromEntries(fields)).split(" ").slice(1)
    const named = (parent, word) => parent?.commands.find((child) => child.name() === word)
    const command = named(named(program, words[0]), words[1]) ?? named(program, words[0])
    const commands = command ? [program, command, ...command.commands] : []
    const flags = commands.flatMap(({ options }) => options.map(({ long }) => long))
    return !command || words.some((word) => word.startsWith("--") && !flags.includes(word))
  })
  expect(unknown.map((node) => placed(node, node.getText()))).toEqual([])
})
