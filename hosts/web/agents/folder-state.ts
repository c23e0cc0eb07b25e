import { signal } from "@preact/signals"
import { useEffect } from "preact/hooks"
import type { Output } from "../backend/backend.js"
import { call, revision } from "../backend/library.js"
import { useRead } from "../backend/query.js"

export type Copy = Output<"status">["copies"][number]

const PAUSE_MS = 1500

const checks = signal(0)

export const checkAgain = () => {
  checks.value = checks.peek() + 1
}

/** Comparing reads every linked file, so it waits for a pause in the changes. An edit made elsewhere shows on return. */
export const useChecking = () =>
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined
    const first = revision.peek()
    const stop = revision.subscribe((now) => {
      clearTimeout(timer)
      if (now !== first) timer = setTimeout(checkAgain, PAUSE_MS)
    })
    addEventListener("focus", checkAgain)
    return () => {
      stop()
      clearTimeout(timer)
      removeEventListener("focus", checkAgain)
    }
  }, [])

/** What is in the user's folders or in a project's, as of the last check. */
export const useCopies = (project?: string) =>
  useRead(
    project ?? "",
    async () => {
      const { copies, warnings } = await call("status", { cwd: project })
      return { copies: copies.filter(({ scope }) => scope === (project ? "project" : "user")), warnings }
    },
    undefined,
    checks,
  )

export const needsRepair = ({ state }: Copy) => ["edited", "missing", "stale", "pending"].includes(state)
