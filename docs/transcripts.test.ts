// Runs the README's transcripts. With SKILLBOOK_REWRITE=1 it writes what they print into the README.
import { execFileSync, spawnSync } from "node:child_process"
import { chmodSync, cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { delimiter, join } from "node:path"
import { describe, expect, it } from "vitest"
import { bin, newUser, root } from "../properties/support/cli.js"
import { write } from "../properties/support/folders.js"
import { gitConfig } from "../properties/support/git-repository.js"
import { hasGit } from "../properties/support/needs.js"
import { scratch, skillText } from "../properties/support/scratch.js"

const README = join(root, "README.md")
const transcripts = Array.from(readFileSync(README, "utf8").matchAll(/^```console\n(.*?)^```$/gms), ([, text]) => text)
const releaseNotes = join(root, "docs/examples/release-notes")

const withAgents = ({ home }) => {
  for (const folder of [".claude", ".codex"]) mkdirSync(join(home, folder))
}

/** What each machine has before its first command. */
const machines = {
  laptop: (user) => {
    withAgents(user)
    cpSync(releaseNotes, join(user.home, ".claude/skills/release-notes"), { recursive: true })
  },
  desktop: withAgents,
  author: ({ cwd }) => {
    execFileSync("git", ["init", "--quiet", cwd])
    execFileSync("git", ["-C", cwd, "remote", "add", "origin", "https://github.com/you/writing.git"])
  },
  lead: ({ cwd }) => {
    cpSync(releaseNotes, join(cwd, "skills/release-notes"), { recursive: true })
    write(cwd, "skills/pdf-helper/SKILL.md", skillText("pdf-helper"))
  },
  member: withAgents,
}

const replay = (transcript) => {
  const host = scratch({ "bin/skillbook": `#!/bin/sh\nexec "${process.execPath}" "${bin}" "$@"\n` })
  chmodSync(join(host, "bin/skillbook"), 0o755)
  for (const owner of ["you", "acme"])
    execFileSync("git", ["init", "--quiet", "--bare", join(host, owner, "skills.git")])
  const env = {
    ...gitConfig({ [`url.file://${host}/.insteadOf`]: "git@github.com:" }),
    PATH: join(host, "bin") + delimiter + process.env.PATH,
    COLUMNS: "110",
  }
  const users = new Map()
  const answers = Array.from(transcript.matchAll(/^(\w+)\$ (.*)\n/gm), ([line, name, command]) => {
    if (!users.has(name)) {
      const user = newUser(env)
      users.set(name, { ...user, cwd: join(user.home, "writing") })
      mkdirSync(users.get(name).cwd)
      machines[name](users.get(name))
    }
    const { home, cwd, env: own } = users.get(name)
    const { status, stdout } = spawnSync("sh", ["-c", `${command} 2>&1`], { cwd, env: own, encoding: "utf8" })
    expect(status, line + stdout).toBe(0)
    return line + stdout.replaceAll(home, "~")
  })
  return answers.join("")
}

describe.runIf(hasGit())("the README", () => {
  it("has three transcripts", () => expect(transcripts).toHaveLength(3))

  it.each(transcripts.map((text) => [text.split("\n")[0], text]))("prints what it shows after %s", (_, transcript) => {
    const printed = replay(transcript)
    if (process.env.SKILLBOOK_REWRITE)
      writeFileSync(
        README,
        readFileSync(README, "utf8").replace(transcript, () => printed),
      )
    expect(printed).toBe(transcript)
  })
})
