// The manual's links lead somewhere, and its commands exist.
import { existsSync, readdirSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { marked } from "marked"
import { expect, it } from "vitest"
import { Cli } from "../hosts/cli/cli.js"
import { buildProgram } from "../hosts/cli/program.js"
import { root } from "../properties/support/cli.js"

const manual = readdirSync(join(root, "docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`)
const pages = ["README.md", ...manual]

const tokensOf = (page, ...types) => {
  const found = []
  marked.walkTokens(marked.lexer(readFileSync(join(root, page), "utf8")), (token) => {
    if (types.includes(token.type)) found.push(token)
  })
  return found
}

/** As GitHub makes them. */
const anchorsOf = (page) =>
  tokensOf(page, "heading").map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  )

const linksOf = (page) =>
  tokensOf(page, "link", "image")
    .filter(({ href }) => !URL.canParse(href))
    .map(({ href }) => {
      const [path, anchor] = href.split("#")
      return { page, href, anchor, target: path ? join(dirname(page), path) : page }
    })

it("has a file and a heading for every relative link", () => {
  const anchors = new Map(pages.map((page) => [join(page), anchorsOf(page)]))
  const links = pages.flatMap(linksOf)
  expect(links.length).toBeGreaterThan(100)
  const broken = links.filter(
    ({ target, anchor }) => !existsSync(join(root, target)) || (anchor && !anchors.get(join(target))?.includes(anchor)),
  )
  expect(broken.map(({ page, href }) => `${page}: ${href}`)).toEqual([])
})

it("links every page from the README", () => {
  const linked = linksOf("README.md").map(({ target }) => target)
  expect(manual.filter((page) => !linked.includes(join(page)))).toEqual([])
})

/** The words after `skillbook` in each command of a page's code, without quoted text, comments or what follows `--`. */
const commandsOf = (page) =>
  tokensOf(page, "code", "codespan")
    .flatMap(({ text }) => [...text.matchAll(/(?:^ *|\$ |\$\(|&& |"|--no )skillbook ((?:(?!&&).)+)/gm)])
    .map(([, line]) => line.replace(/"[^"]*"|'[^']*'/g, "TEXT").split(/ #| -- | {2}|[")|>]/)[0])
    .map((line) => line.replace(/--store \S+/, "").match(/\S+/g) ?? [])

it("shows only commands and options that exist", async () => {
  const program = await buildProgram(new Cli(false))
  const child = (parent, word) => parent.commands.find((command) => command.name() === word)
  const isReal = (words) => {
    const [first, second] = words
    const command = /^[a-z]/.test(first) ? child(program, first) : program
    if (!command) return false
    const inner = child(command, second)
    if (!inner && command.commands.length > 0 && /^[a-z]/.test(second ?? "")) return false
    // With no subcommand named, the default one takes the options.
    const owners = [program, command, ...(inner ? [inner] : command === program ? [] : command.commands)]
    const flags = ["--help", ...owners.flatMap(({ options }) => options.flatMap(({ long, short }) => [long, short]))]
    return words.every((word) => !/^--?[a-z]/.test(word) || flags.includes(word))
  }
  const shown = pages.flatMap((page) => commandsOf(page).map((words) => ({ page, words })))
  expect(shown.length).toBeGreaterThan(100)
  const unknown = shown.filter(({ words }) => !isReal(words))
  expect(unknown.map(({ page, words }) => `${page}: skillbook ${words.join(" ")}`)).toEqual([])
})
