// Says where content came from. The quick reads import this, so it imports no Schema.

interface Place {
  readonly kind: string
  readonly location: string
  readonly commit?: string | undefined
  readonly path?: string | undefined
}

/** The kind of origin of what comes from a followed team. Only a refresh of that team fetches it. */
export const FOLLOWED = "followed"

/** The address of the followed team that a skill or plugin is from, if any. */
export const teamOf = ({ origin }: { readonly origin?: Place | undefined }): string | undefined =>
  origin?.kind === FOLLOWED ? origin.location : undefined

/** An origin on one line, as people read it. */
export const sourceRef = ({ kind, location, path }: Place): string => {
  const root = kind === "github" ? `github:${location}` : location
  return path ? `${root}/${path}` : root
}

/** An origin with its commit, for the log. */
export const describeOrigin = (origin: Place): string =>
  origin.commit ? `${sourceRef(origin)} at ${origin.commit.slice(0, 12)}` : sourceRef(origin)
