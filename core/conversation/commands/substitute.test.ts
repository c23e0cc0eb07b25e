import * as Either from "effect/Either"
import { describe, expect, it } from "vitest"
import { substitute } from "./substitute.js"
import { resolveVariables } from "./variables.js"

const fill = (body, rest = "", variables = {}, names = []) =>
  Either.merge(substitute(body, { rest, names, variables: new Map(Object.entries(variables)) }))

describe("filling a command", () => {
  it.each([
    ["Fix $ARGUMENTS.", "a  b", "Fix a  b."],
    ["Fix $ARGUMENTS.", "", "Fix ."],
    ["Fix it.\n", "a b", "Fix it.\n\nARGUMENTS: a b"],
    ["Fix it.\n", "", "Fix it.\n"],
    ["$ARGUMENTS[1] $ARGUMENTS[0] $ARGUMENTS[2]", "a b", "b a $ARGUMENTS[2]"],
    ["$2 then $1, not $3", "a b", "b then a, not $3"],
    ["$0 then $1", "a b", "a then b"],
    ["$0.5M for $1.", "a b", "$0.5M for a."],
    ["$1K $2.5M $1,500 $1.00 $1, $2/x", "a b", "$1K $2.5M $1,500 $1.00 a, b/x"],
    ["It costs $150.", "a", "It costs $150.\n\nARGUMENTS: a"],
    ["$1|$2|$3", `"a b" don't 'c d'`, "a b|don't|c d"],
    ["$ARGUMENTS_FILE $HOME $ARGUMENTS-x", "a", "$ARGUMENTS_FILE $HOME a-x"],
    ["$1 $2", "$2 $&", "$2 $&"],
  ])("%j with %j gives %j", (body, rest, expected) => expect(fill(body, rest)).toBe(expected))

  it("replaces variables once, and leaves unknown ones", () => {
    const values = { a: "{{b}} $1 $&", b: "two", 语气: "正式" }
    expect(fill("{{a}} {{ b }} {{语气}} {{c}} {{constructor}} $1", "x", values)).toBe(
      "{{b}} $1 $& two 正式 {{c}} {{constructor}} x",
    )
  })

  it("refuses values that would multiply beyond reason", () => {
    expect(fill("$1 ".repeat(100_000), "x".repeat(100_000))).toMatchObject({ code: "too-large" })
  })

  it("gives named arguments by position", () => {
    expect(fill("$issue-notes on $base-branch$more", "12 main", {}, ["issue", "base-branch", "more"])).toBe(
      "12-notes on main",
    )
  })
})

describe("variables", () => {
  const declared = [
    { key: "tone", label: "Tone", type: "select", options: ["lively", "formal"], default: "lively", required: true },
    { key: "topic", label: "Topic", type: "text", required: true },
    { key: "day", label: "Day", type: "date", required: false },
    { key: "link", label: "Link", type: "url", required: false },
  ]
  const resolve = (given) => resolveVariables("/post", declared, new Map(Object.entries(given)))

  it("fills defaults, empties the optional, and lets the host's through", () => {
    expect(Object.fromEntries(Either.getOrThrow(resolve({ topic: "x", day: " 2024-02-29 ", SELECTION: "s" })))).toEqual(
      {
        tone: "lively",
        topic: "x",
        day: "2024-02-29",
        link: "",
        SELECTION: "s",
      },
    )
  })

  it.each([
    [{ topic: " " }, '"topic" that is required'],
    [{ tone: "rude" }, '"tone" that must be one of lively, formal, not "rude"'],
    [{ day: "2026-02-30" }, '"day" that must be a date'],
    [{ day: "01/02/2026" }, '"day" that must be a date'],
    [{ link: "javascript:alert(1)" }, '"link" that must be an http(s) URL'],
    [{ tnoe: "formal" }, 'no variable "tnoe" (it takes tone, topic, day, link)'],
  ])("refuses %j by name", (given, message) => {
    expect(Either.getOrThrow(Either.flip(resolve({ topic: "x", ...given }))).message).toContain(message)
  })
})
