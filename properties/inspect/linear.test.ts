import { expect, it } from "vitest"
import { findingsOf, reviewTextOf } from "../../core/inspect/findings.js"
import { loaded } from "./samples.fixture.js"

/** The starts of what the rules look for, and what their repetitions match. */
const pieces = [
  ...[" ", "\t", "\n", "a", "a.", "A1", "/", "|", "`", '"', "\\\n", "\\x41", "\u200b", "\ufe0f", "> ", "-a "],
  ...["curl ", "curl a.b/ -o x\n", "| sudo ", "bash ", "eval(", "://", "https://a.b ", "://a:", "$A_TOKEN", "npx -y "],
  ...[
    "!`",
    " !`a` ",
    "```!",
    "!{",
    "<!--",
    "<!--a-->",
    "<a ",
    "[",
    "ignore all ",
    "do not show it ",
    ".ssh/",
    ".bashrc ",
  ],
  ...["xoxb-", "SG.", "SG.aaaaaaaaaaaaaaaaaaa1", "mysql://a:b@", "SECRET_ACCESS_KEY ", "-----BEGIN PRIVATE KEY-----"],
  ...['{"hooks":', '{"command":"a"},', "{a, ", "curl -s ", "hostname: 'a.", '".aws", '],
]
const everyCue =
  "curl hostname: base64 .bashrc .claude/ .ssh .env TOKEN :// ignore user write <!-- ! A1b2C3d4E5f6G7h8I9j0K1 "

const cpuTime = (piece, size) => {
  const text = everyCue + piece.repeat(size / piece.length)
  const files = loaded({
    "SKILL.md": text,
    "a.sh": text,
    "commands/a.toml": text,
    "hooks.json": `[${text.slice(everyCue.length)}`,
  })
  const start = process.cpuUsage()
  findingsOf(files)
  reviewTextOf(files[0])
  return process.cpuUsage(start).user / 1000
}

// Sixteen times the text costs a quadratic rule 256 times as much. The constant covers compiling and collecting.
it.each(pieces)("works in proportion to a line of %j", (piece) => {
  const short = cpuTime(piece, 4000)
  expect(cpuTime(piece, 64_000)).toBeLessThan(64 * short + 300)
})
