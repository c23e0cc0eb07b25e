import { computed, signal } from "@preact/signals"

/** Places live in the fragment, so a static site and an extension page need no rewrite rules. */
export const href = (path: ReadonlyArray<string>, query: Record<string, string> = {}) => {
  const search = new URLSearchParams(query).toString()
  return `#/${path.map(encodeURIComponent).join("/")}${search && `?${search}`}`
}

const decoded = (part: string) => {
  try {
    return decodeURIComponent(part)
  } catch {
    return part
  }
}

const fragment = signal(location.hash)

export const route = computed(() => {
  const [path = "", query] = fragment.value.startsWith("#/") ? fragment.value.slice(2).split("?") : []
  const [section, item, action] = path.split("/").map(decoded)
  return { section: section || "skills", item: item || undefined, action, query: new URLSearchParams(query) }
})

let guard: (() => Promise<boolean>) | undefined

/** Asks before the user leaves by a link or the back button, until it is released. */
export const guardLeaving = (mayLeave: () => Promise<boolean>) => {
  guard = mayLeave
  return releaseGuard
}

export const releaseGuard = () => {
  guard = undefined
}

export const go = (target: string) => {
  location.hash = target
}

addEventListener("hashchange", async () => {
  const target = location.hash
  // A sign-in link leads nowhere: the page stays as it is.
  if (target.startsWith("#token=")) return
  if (guard && target !== fragment.value) {
    history.replaceState(null, "", fragment.value)
    if (!(await guard())) return
    history.replaceState(null, "", target)
  }
  fragment.value = target
})
