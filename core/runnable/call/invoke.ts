import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { didYouMean } from "../../kernel/did-you-mean.js"
import { Misused, NotFound, type SkillbookError } from "../../kernel/errors.js"
import { newId } from "../../kernel/ids.js"
import { readCatalog } from "../../ledger/library.js"
import { allRunnables, readInstalled, runnablesIn, withManifests } from "../installed.js"
import type { CallResult, ChainRequest, InvokeRequest } from "../schemas.js"
import { checkCallable, execute, recorded } from "./call.js"
import { mapOutput } from "./output.js"
import { prefixed } from "./phase.js"
import { readinessOf } from "./readiness.js"

/** The ready skill of highest priority, ties by id. If none is ready, one is still chosen, so that its error says why. */
const route = Effect.fnUntraced(function* (capability: string) {
  const catalog = yield* readCatalog(allRunnables)
  const enabled = (yield* withManifests(catalog, runnablesIn(catalog))).filter((each) => each.enabled)
  const candidates = enabled
    .filter(({ manifest }) => manifest.capabilities.includes(capability))
    .sort((a, b) => b.manifest.priority - a.manifest.priority)
  for (const candidate of candidates) {
    if ((yield* readinessOf(candidate)).status === "ready") return candidate
  }
  const nearest = candidates.find(({ grant }) => grant) ?? candidates[0]
  if (nearest) return nearest
  const hint = didYouMean(capability, new Set(enabled.flatMap(({ manifest }) => manifest.capabilities)))
  const message = `Routing: no enabled skill declares the capability "${capability}".${hint}`
  return yield* new NotFound({ code: "not-found", message })
})

const choose = Effect.fnUntraced(function* ({ skill, context, capability }: InvokeRequest) {
  if (skill !== undefined) return yield* readInstalled(skill)
  const wanted = capability ?? context?.capability
  if (typeof wanted === "string") return yield* route(wanted.trim())
  return yield* new Misused({ code: "usage", message: "Routing: name a skill, or a capability to pick one by." })
})

export const invokeSkill = Effect.fn("invoke")(function* (request: InvokeRequest) {
  const { input = {}, context = {} } = request
  const traceId = yield* newId
  const chosen = yield* Effect.either(choose(request))
  if (Either.isLeft(chosen)) return { success: false, error: chosen.left, traceId } satisfies CallResult
  const skill = chosen.right.skill.name
  return yield* Effect.match(recorded(chosen.right, { traceId }, execute(chosen.right, { traceId, input, context })), {
    onSuccess: (data): CallResult => ({ success: true, data, skill, traceId }),
    onFailure: (error): CallResult => ({ success: false, error, skill, traceId }),
  })
})

export const chainSkills = Effect.fn("chain")(function* ({ skills, input = {}, context = {} }: ChainRequest) {
  const traceId = yield* newId
  const inStep = (index: number) =>
    Effect.mapError((cause: SkillbookError): CallResult => {
      const [step, skill] = [index + 1, skills[index]]
      return {
        success: false,
        error: prefixed(`Step ${step} of ${skills.length} (${skill}).`, cause),
        skill,
        step,
        traceId,
      }
    })

  // Every step is checked first, so that none acts for a chain that could never finish.
  const checked = Effect.forEach(skills, (id, index) =>
    readInstalled(id).pipe(
      Effect.tap((step) =>
        Effect.catchAll(checkCallable(step), (error) =>
          recorded(step, { traceId, step: index + 1 }, Effect.fail(error)),
        ),
      ),
      inStep(index),
    ),
  )

  const runAll = Effect.gen(function* () {
    let [next, result]: [unknown, CallResult] = [input, { success: true, data: input, skill: "", traceId }]
    for (const [index, id] of skills.entries()) {
      // Earlier steps may take long, and trust that was withdrawn meanwhile must stop this one.
      const step = yield* inStep(index)(readInstalled(id))
      const call = execute(step, { traceId, input: next, context })
      const data = yield* inStep(index)(recorded(step, { traceId, step: index + 1 }, call))
      next = mapOutput(step.manifest, data)
      result = { success: true, data, skill: step.skill.name, traceId }
    }
    return result
  })
  return yield* Effect.merge(Effect.zipRight(checked, runAll))
})
