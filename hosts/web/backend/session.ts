import { signal } from "@preact/signals"

const key = "skillbook.token"

/** Kept for this tab only: tomorrow another program may be what answers at this port. */
export const token = signal(sessionStorage.getItem(key) ?? undefined)

/** False while the server cannot be reached. */
export const reachable = signal(true)

/** Why the last token is no longer in use. */
export const signedOutBy = signal<unknown>()

export const setToken = (next: string | undefined) => {
  if (next) sessionStorage.setItem(key, next)
  else sessionStorage.removeItem(key)
  signedOutBy.value = undefined
  token.value = next
}

/** Signs out, unless the refused token is not the one in use: a late answer must not end a newer sign-in. */
export const refuseToken = (refused: string, cause: unknown) => {
  if (refused !== token.peek()) return
  setToken(undefined)
  signedOutBy.value = cause
}

/** From a token or a sign-in link. The encoding changes no real token, and lets a mangled one be sent and refused. */
export const tokenIn = (text: string) => encodeURIComponent(text.replace(/^.*#token=/s, "").trim())

/** Takes the token of a sign-in link out of the address, and so out of the browser's history. Leaves `place` there. */
export const takeTokenFromLink = (place: string) => {
  const given = new URLSearchParams(location.hash.slice(1)).get("token")
  if (!given) return
  history.replaceState(null, "", place)
  setToken(tokenIn(given))
}
