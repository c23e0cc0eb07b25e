import * as Effect from "effect/Effect"
import { readEvents } from "../../core/ledger/events/read-log.js"
import { nodeLayer } from "../../hosts/node/layer.js"

export const eventsIn = (store) =>
  Effect.runPromise(Effect.provide(readEvents({ limit: 100_000 }), nodeLayer({ host: "test", store })))

/**
 * Walks a log in the order of its commits with a model of its own, and names each time that a thread was given a
 * version twice, or anything of a skill that was off. The skill `packed` is taken to be the one of a plugin.
 */
export const auditThreads = async (events, book) => {
  const off = new Set()
  const contexts = new Map()
  const faults = []
  let loads = 0
  const isOff = (name) => off.has(name) || (name === "packed" && off.has("its plugin"))
  for (const { type, data, position } of events) {
    const context = contexts.get(data.thread) ?? new Set()
    contexts.set(data.thread, context)
    const skill = type === "SkillLoadedInThread" ? data : type === "CommandRunInThread" ? data.skill : undefined
    if (skill && isOff(skill.name)) faults.push(`${position}: served ${skill.name}, which was off`)
    if (type === "SkillLoadedInThread") {
      loads++
      if (context.has(skill.digest) && !data.reload) faults.push(`${position}: loaded ${skill.name} twice`)
    }
    if (skill) context.add(skill.digest)
    if (type === "ThreadReset") context.clear()
    if (type === "ThreadForked") contexts.set(data.thread, new Set(contexts.get(data.from)))
    if (type === "SkillToggled") off[data.enabled ? "delete" : "add"](data.name)
    if (type === "PluginToggled") off[data.enabled ? "delete" : "add"]("its plugin")
    if (type === "IndexServedInThread") {
      const { text } = (await book.threadShow({ thread: data.thread })).entries.find(
        (entry) => entry.position === position,
      )
      for (const [, name] of text.matchAll(/^- (\S+):/gm))
        if (isOff(name)) faults.push(`${position}: listed ${name}, which was off`)
    }
  }
  return { loads, faults }
}
