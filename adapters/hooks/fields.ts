// Agents' JSON changes from release to release. Only the fields that are needed are read, and each is checked.

export const at = (value: unknown, ...path: ReadonlyArray<string | number>): unknown =>
  path.reduce(
    (inner, key) => (typeof inner === "object" && inner !== null ? Reflect.get(inner, key) : undefined),
    value,
  )

export const textAt = (value: unknown, ...path: ReadonlyArray<string | number>): string | undefined => {
  const found = at(value, ...path)
  return typeof found === "string" && found !== "" ? found : undefined
}

export const listAt = (value: unknown, ...path: ReadonlyArray<string | number>): ReadonlyArray<unknown> => {
  const found = at(value, ...path)
  return Array.isArray(found) ? found : []
}

/** Undefined if it is not JSON. */
export const parseJson = (text: string | undefined): unknown => {
  try {
    return JSON.parse(text?.trim() ?? "")
  } catch {
    return undefined
  }
}

/** A subagent has a context of its own, and so a thread of its own. */
export const threadOf = (session: string, subagent: string | undefined) =>
  subagent ? `${session}:${subagent}` : session
