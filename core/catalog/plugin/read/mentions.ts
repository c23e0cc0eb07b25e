import * as Either from "effect/Either"

/** A path from the plugin's root, a path that climbs, a link in angle brackets, or any other link. */
const mention =
  /\]\(<(?<bracketed>[^<>\n#]+)|(?:(?<root>(?:\$\{?[A-Z_]{0,20})?PLUGIN_ROOT\}?"?\/)|(?=\.\.\/)|\]\((?!\$))(?<path>[^\s"'`()<>[\]|*,;#?]+)/g

/** The files in which paths are looked for. */
export const mayMention = (path: string): boolean =>
  /\.(?:md|markdown|mdx|txt|json|ya?ml|sh|py|[cm]?js|ts)$/i.test(path)

/** A path in the text of a plugin's file. */
export interface Mention {
  readonly path: string
  /** The variable for the plugin's root that it starts from, with its slash; otherwise empty. */
  readonly root: string
  /** How it is written, if it is the target of a Markdown link. */
  readonly link: "plain" | "bracketed" | undefined
  /** Its offsets in the text, `root` included. */
  readonly start: number
  readonly end: number
}

const unescaped = (path: string) =>
  Either.getOrElse(
    Either.try(() => decodeURI(path)),
    () => path,
  )

export const mentionsIn = (text: string): ReadonlyArray<Mention> =>
  Array.from(text.matchAll(mention), ({ 0: whole, index, groups: { bracketed, path, root = "" } = {} }) => {
    const matched = bracketed ?? path ?? ""
    const written = matched.slice(0, 1024).replace(/[.:!]{1,8}$/, "")
    const from = index + whole.length - matched.length
    const start = from - root.length
    const link = bracketed ? "bracketed" : text.endsWith("](", start) ? "plain" : undefined
    return { path: unescaped(written), root, link, start, end: from + written.length }
  })
