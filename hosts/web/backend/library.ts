import { signal } from "@preact/signals"
import { common } from "../ui/text.js"
import { toast } from "../ui/toast.js"
import type { Backend, Backups, Input, Name, Output } from "./backend.js"

let backend: Backend | undefined

/** Grows whenever the library may have changed. Queries follow it. */
export const revision = signal(0)

const refresh = () => {
  revision.value = revision.peek() + 1
}

/** Gives the page its library, before anything is drawn. */
export const connect = (chosen: Backend) => {
  backend = chosen
  chosen.follow(refresh)
}

/** Runs work on the library's backups, after which anything may have changed. */
export const withBackups = async <Result>(work: (backups: Backups) => Promise<Result>) => {
  if (!backend) throw new Error("connect() must come before any call")
  return work(await backend.backups()).finally(refresh)
}

export const isServed = () => backend?.kind === "server"

interface ExtraInput {
  readonly name: Name
  readonly input: object
}

/** For each refusal, its operation and what remedies had already added to the input. */
const refusedCalls = new WeakMap<Error, ExtraInput>()

/** For the next call of one operation, while the user retries with a remedy. */
let extra: ExtraInput | undefined

export const call = async <N extends Name>(name: N, input: Input<N>, token?: string): Promise<Output<N>> => {
  if (!backend) throw new Error("connect() must come before any call")
  const added = extra?.name === name ? extra.input : undefined
  if (added) extra = undefined
  return backend.call(name, added ? { ...input, ...added } : input, token).catch((cause) => {
    if (cause instanceof Error) refusedCalls.set(cause, { name, input: added ?? {} })
    throw cause
  })
}

/** Gives a function that runs `retry` with `input` laid over the call that was refused, after any earlier remedy's. */
export const retryWithInput = (refusal: Error, input: object, retry: () => Promise<unknown>) => {
  const refused = refusedCalls.get(refusal)
  if (!refused) return undefined
  return () => {
    extra = { name: refused.name, input: { ...refused.input, ...input } }
    return retry().finally(() => {
      extra = undefined
    })
  }
}

/** A call that writes. A refusal refreshes too, as its cause may be a change that the page has not seen. */
export const change = <N extends Name>(name: N, input: Input<N>) => call(name, input).finally(refresh)

/** Takes a change back. `what` is how the page described it. */
export const undo = async (id: string, what: string) => {
  await change("undo", { change: id })
  toast({ text: `${common().undone} · ${what}` })
}

/** Says what a call has just changed, and offers to undo it. */
export const announce = (text: string, { changeId }: { readonly changeId?: string | undefined }) =>
  toast({ text, action: changeId ? { label: common().undo, run: () => undo(changeId, text) } : undefined })
