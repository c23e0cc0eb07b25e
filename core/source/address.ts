/** Text that could not be parsed, or that git wrote, without whatever may be the credentials of a URL in it. */
export const redacted = (text: string): string =>
  text
    .split(/(?=\s)/)
    .map((word) => {
      const start = word.indexOf("://") + 3
      if (start < 3) return word.replace(/^(\s*)[^:]*:.*@/, "$1")
      return word.slice(0, start) + word.slice(Math.max(start, word.lastIndexOf("@") + 1)).replace(/\?.*/, "")
    })
    .join("")

const secretParameter = /token|key|secret|sig|auth|credential|passw|pwd|jwt|session|policy|^code$|^x-(amz|goog)-/i

/** A URL as it may be recorded and shown: no user, password, fragment, or query parameter that looks like a secret. */
export const publicUrl = (url: string | URL): string => {
  const copy = new URL(url)
  // The `git` of `ssh://git@host` names an account, and is needed to connect again.
  if (copy.protocol !== "ssh:") copy.username = ""
  copy.password = ""
  copy.hash = ""
  for (const name of [...copy.searchParams.keys()]) if (secretParameter.test(name)) copy.searchParams.delete(name)
  return copy.href
}

export const parseUrl = (text: string, base?: string): URL | undefined =>
  URL.canParse(text, base) ? new URL(text, base) : undefined

/** Undoes percent-encoding, and leaves a lone `%` as it is. */
export const decoded = (text: string): string =>
  new URLSearchParams(`text=${text.replace(/[+&]/g, encodeURIComponent)}`).get("text") ?? text

export const encodedPath = (path: string): string => path.split("/").map(encodeURIComponent).join("/")
