import type { ComponentChildren } from "preact"
import { useEffect, useMemo, useState } from "preact/hooks"
import { Failure, Waiting } from "../ui/notice.js"
import type { Input, Name, Output } from "./backend.js"
import { call, revision } from "./library.js"

export interface Answer<Data> {
  /** The latest that came, which stays in view while a newer one is on its way or has failed. */
  readonly data?: Data | undefined
  readonly failure?: unknown
}

/**
 * Reads now, and again when `key` changes or `follows` does, which is the library unless given. Reads of one key never
 * overlap, so none overtakes another.
 */
export const useRead = <Data,>(
  key: string,
  read: () => Promise<Data>,
  initial?: Data,
  follows = revision,
): Answer<Data> => {
  const [answer, setAnswer] = useState<Answer<Data>>({ data: initial })
  useEffect(() => {
    let state: "idle" | "reading" | "stale" | "gone" = "idle"
    const settle = (next: (before: Answer<Data>) => Answer<Data>) => {
      if (state === "gone") return
      setAnswer(next)
      const again = state === "stale"
      state = "idle"
      if (again) start()
    }
    const start = () => {
      state = state === "idle" ? "reading" : "stale"
      if (state === "stale") return
      read().then(
        (data) => settle(() => ({ data })),
        (failure) => settle(({ data }) => ({ data, failure })),
      )
    }
    const stop = follows.subscribe(start)
    return () => {
      state = "gone"
      stop()
    }
  }, [key])
  return answer
}

/** The last answers to queries without input, so that a screen is full at once on coming back to it. */
const remembered: { [N in Name]?: Output<N> } = {}

export const useQuery = <N extends Name>(name: N, input: Input<N>): Answer<Output<N>> => {
  const key = JSON.stringify(input)
  const answer = useRead<Output<N>>(name + key, () => call(name, input), key === "{}" ? remembered[name] : undefined)
  useMemo(() => key === "{}" && Object.assign(remembered, { [name]: answer.data }), [answer])
  return answer
}

export const Answered = <Data,>({ to, children }: { to: Answer<Data>; children: (data: Data) => ComponentChildren }) =>
  to.failure ? <Failure cause={to.failure} /> : to.data === undefined ? <Waiting /> : children(to.data)
