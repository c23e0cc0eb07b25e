// Invariant 11: three machines change one library at random, and sync through real git while things go wrong.
// Every edit adds a line of its own, so that a lost one shows.
import assert from "node:assert/strict"
import { spawn } from "node:child_process"
import { once } from "node:events"
import { rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { chance } from "../faults/chance.js"
import { bin, root } from "../support/cli.js"
import { skillText } from "../support/scratch.js"
import { newMachine, newRemote } from "./machines.fixture.js"

const NAMES = ["alpha", "beta", "gamma", "delta"]
const PARTS = ["One", "Two", "Three"]
const BODY = PARTS.map((part) => `## ${part}\n\nFirst of ${part}.\nLast of ${part}.`).join("\n\n")
const MOST_STEPS = 44

const marksIn = (value: unknown): ReadonlyArray<string> => JSON.stringify(value).match(/mark-\d+-end/g) ?? []

/** Runs the real command, and kills it at a step or some milliseconds after. Gives the step's name, if it got that far. */
const killSync = async (env, url: string, step: number, delay: number | undefined) => {
  const args = ["--require", join(root, "properties/sync/kill-at-step.cjs"), bin, "sync", ...(url ? [url] : [])]
  const child = spawn(process.execPath, args, {
    env: { ...env, KILL_AT_STEP: String(step), KILL_LATER: delay === undefined ? "" : "yes" },
    stdio: ["ignore", "ignore", "pipe", "pipe"],
    detached: true,
  })
  let [label, errors] = ["", ""]
  child.stderr.on("data", (text) => (errors += text))
  const killGroup = () => child.exitCode === null && child.signalCode === null && process.kill(-child.pid, "SIGKILL")
  child.stdio[3].on("data", (text) => {
    label = String(text)
    if (delay !== undefined) setTimeout(killGroup, delay)
  })
  const [status, signal] = await once(child, "close")
  if (signal) return label
  assert.equal(status, 0, `A sync that was not killed failed: ${errors}`)
  return undefined
}

export const newStory = (id: string | number, { onDisk = false } = {}) => {
  const remote = newRemote()
  const machines = [0, 1, 2].map(() => newMachine(remote.url, { onDisk }))
  let [draws, marks] = [0, 0]
  const draw = (limit: number) => chance(limit, "sync", id, draws++)
  const oneOf = (items) => items[draw(items.length || 1)]
  /** The lines that nobody who saw them has removed. */
  const owed = new Set<string>()
  /** The machines with an edit in an agent's folder that no sync has taken in yet. */
  const unadopted = new Set()
  const [told, kills] = [[] as string[], [] as string[]]

  const newMark = () => {
    owed.add(`mark-${++marks}-end`)
    return `mark-${marks}-end`
  }
  const marked = (text: string) => text.replace(`First of ${oneOf(PARTS)}.\n`, (line) => `${line}${newMark()}\n`)

  const sync = async (machine) => {
    const report = await machine.sync()
    if (report.warnings.every(({ code }) => code !== "not-synced")) unadopted.delete(machine)
    return report
  }

  const edits = {
    text: (machine, name, { files }) => machine.must("edit", { name, text: marked(files["SKILL.md"]) }),
    file: (machine, name) => machine.must("edit", { name, path: `notes/${marks}.md`, text: `${newMark()}\n` }),
    toggle: (machine, name, { enabled }) => machine.must(enabled ? "disable" : "enable", { name }),
    set: (machine, name) => machine.must("setAdd", { set: oneOf(["work", "home"]), names: [name] }),
    link: (machine, name) => machine.call("link", { names: [name], agents: ["claude-code"], global: true }),
    unlink: (machine, name) => machine.call("unlink", { names: [name], global: true }),
    rename: (machine, name, { files }) =>
      machine.call("edit", { name, text: files["SKILL.md"].replace(/^name: .*/m, `name: ${oneOf(NAMES)}`) }),
    remove: async (machine, name, skill) => {
      await machine.must("remove", { name })
      for (const mark of marksIn(skill)) owed.delete(mark)
    },
    folder: async (machine, name) => {
      await machine.call("link", { names: [name], agents: ["claude-code"], global: true })
      const text = machine.linkedText(name)
      if (text === undefined) return
      writeFileSync(machine.linkedFile(name), marked(text))
      unadopted.add(machine)
    },
  }

  const edit = async (machine) => {
    if (unadopted.has(machine)) return
    const skills = await machine.skills()
    const name = oneOf([...NAMES, ...Object.keys(skills)])
    const kind = skills[name] ? oneOf(["text", "text", "text", "folder", ...Object.keys(edits)]) : "create"
    told.push(`${machines.indexOf(machine)} ${kind} ${name}`)
    if (skills[name]) await edits[kind](machine, name, skills[name])
    else await machine.must("create", { text: marked(skillText(name, BODY)) })
  }

  const entries = () =>
    remote.commits().length > 0 ? remote.paths().filter((path) => /^skills.*SKILL.md$/.test(path)) : []

  const broken = new Set<string>()
  /** Commits a fault, does some work, and commits the file as it was. */
  const whileBroken = async (path: string, spoil: (text: string) => string, work) => {
    const [text, before] = [remote.paths().includes(path) ? remote.read(path) : "", remote.commits()]
    remote.byHand({ [path]: spoil(text) })
    await work()
    for (const commit of remote.commits()) if (!before.includes(commit)) broken.add(commit)
    remote.byHand({ [path]: text })
  }

  const mishaps = {
    rejected: async (machine) => {
      remote.beforePush("exit 1")
      const outcome = await machine.trySync()
      remote.beforePush()
      assert.ok(outcome.code === "network" || outcome.sent === 0, `A rejected push gave ${JSON.stringify(outcome)}`)
    },
    // What only the dropped commits hold is the rewriter's to lose, so one machine has it all first.
    rewound: async (machine) => {
      await sync(machine)
      const older = oneOf(
        remote
          .commits()
          .slice(1, 4)
          .filter((commit) => !broken.has(commit)),
      )
      if (older) remote.git("update-ref", "refs/heads/trunk", older)
    },
    squashed: () => {
      if (remote.commits().length === 0) return
      remote.git(
        "update-ref",
        "refs/heads/trunk",
        remote.git("commit-tree", "trunk^{tree}", "-m", `Squash ${draws}`).trim(),
      )
    },
    unparsable: async (machine) => {
      if (entries().length === 0) return
      const before = await machine.skills()
      await whileBroken(
        ".skillbook/skills.jsonl",
        (text) => `${text}<<<<<<< HEAD\n`,
        async () => assert.equal((await machine.trySync()).code, "invalid-source"),
      )
      if (!unadopted.has(machine)) assert.deepEqual(await machine.skills(), before)
    },
    brokenSkill: (machine) => {
      const path = oneOf(entries())
      return (
        path &&
        whileBroken(
          path,
          () => "---\nname: [\n---\n",
          () => sync(machine),
        )
      )
    },
    byHand: () => {
      const path = oneOf(entries())
      if (path) remote.byHand({ [path]: marked(remote.read(path)) })
    },
    undone: async (machine) => {
      if ((await sync(machine)).received > 0) await machine.call("undo")
    },
    lostCache: (machine) => rmSync(join(machine.state, "repositories"), { recursive: true, force: true }),
  }

  const on = (what: string, work) => {
    const machine = oneOf(machines)
    told.push(`${machines.indexOf(machine)} ${what}`)
    return work(machine)
  }

  const stateOf = async (machine) => {
    const skills = await machine.skills()
    return {
      skills,
      // A set whose members were all removed is kept only for undo, which is each machine's own.
      sets: (await machine.must("setList"))
        .flatMap(({ name, members }) => members.map((one) => `${name} ${one.name}`))
        .sort(),
      folders: Object.keys(skills)
        .sort()
        .map((name) => machine.linkedText(name)),
    }
  }

  return {
    kills,
    /** What has happened, for the report of a failure. */
    told,
    edit: () => edit(oneOf(machines)),
    sync: () => on("sync", sync),
    mishap: (kind = oneOf(Object.keys(mishaps))) => on(kind, mishaps[kind]),
    kill: () =>
      on("kill", async (machine) => {
        const { remote: known } = await machine.must("syncState")
        const [step, delay] = [1 + draw(MOST_STEPS), oneOf([undefined, draw(25)])]
        const label = await killSync(machine.env, known ? "" : remote.url, step, delay)
        if (label !== undefined) kills.push(label)
      }),
    draw,

    /** Syncs each machine twice, and checks the invariant. Gives the number of edits that it looked for. */
    settle: async () => {
      for (const machine of [...machines, ...machines.slice(0, -1)]) await sync(machine)
      const [commits, first] = [remote.commits(), await stateOf(machines[0])]
      for (const machine of machines) {
        const { received, sent, warnings } = await sync(machine)
        assert.deepEqual({ received, sent, warnings }, { received: 0, sent: 0, warnings: [] })
        assert.deepEqual(await stateOf(machine), first)
        assert.deepEqual((await machine.must("verify")).problems, [])
      }
      assert.deepEqual(remote.commits(), commits, "A sync with nothing to do made a commit")
      const newcomer = newMachine(remote.url)
      await newcomer.sync()
      assert.deepEqual(await stateOf(newcomer), first)
      const kept = new Set(marksIn(first.skills))
      assert.deepEqual(
        [...owed].filter((mark) => !kept.has(mark)),
        [],
        "Edits were lost",
      )
      return owed.size
    },
  }
}

/** Adds what had happened to a failure. */
export const telling = async (story: ReturnType<typeof newStory>, work: () => Promise<number>) => {
  try {
    return await work()
  } catch (cause) {
    throw new Error(`${cause.message}\nAfter: ${story.told.join(", ")}`, { cause })
  }
}
