import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { lookUp } from "../../catalog/skill/find.js"
import type { Skill } from "../../catalog/skill/skill.js"
import { skills } from "../../catalog/skill/tables.js"
import { didYouMean } from "../../kernel/did-you-mean.js"
import { NotFound } from "../../kernel/errors.js"
import type { Event } from "../../ledger/events/definition.js"
import { scanEvents } from "../../ledger/events/read-log.js"
import type { Point } from "../../ledger/past/moment.js"
import { project } from "../../ledger/rows/project.js"
import { CATALOG, type Catalog } from "../../ledger/rows/rows.js"

/** A skill as one change left it; undefined if the change removed it. `position` is where the change starts. */
export interface Version extends Pick<Event, "position" | "change" | "time"> {
  readonly skill: Skill | undefined
}

export interface History {
  /** Its last record, whether or not it is still in the library. */
  readonly latest: Skill
  readonly versions: ReadonlyArray<Version>
}

/** The history of every skill there has been, from the rows that each event wrote, whatever its type. */
export const readHistories = Effect.gen(function* () {
  const byKey = new Map<string, History>()
  let start: Event | undefined
  const note = (event: Event) => {
    if (start?.change !== event.change) start = event
    const { position, change, time } = start
    for (const write of project(event)) {
      if (write.op === "clear" || !write.key.startsWith(skills.prefix)) continue
      const skill = write.op === "put" ? skills.parse(write.value) : undefined
      const history = byKey.get(write.key)
      const latest = skill ?? history?.latest
      const earlier = history?.versions.filter((version) => version.change !== change) ?? []
      if (latest) byKey.set(write.key, { latest, versions: [...earlier, { position, change, time, skill }] })
    }
  }
  yield* scanEvents({ stream: CATALOG }, (page) => Effect.sync(() => page.forEach(note)))
  return [...byKey.values()]
})

const namesOf = ({ name, plugin, asked }: Skill) => (plugin ? [name, `${plugin.id}:${asked}`] : [name])
const lastPosition = ({ versions }: History) => versions.at(-1)?.position ?? 0

/** The skills that go or went by a name: the present one first, then removed ones, the last to go first. */
export const historiesNamed = (
  catalog: Catalog,
  histories: ReadonlyArray<History>,
  name: string,
): Either.Either<readonly [History, ...ReadonlyArray<History>], NotFound> => {
  const id = lookUp(catalog, name)?.id
  const removed = histories.filter(({ latest, versions }) => !versions.at(-1)?.skill && namesOf(latest).includes(name))
  const [first, ...rest] = [
    ...histories.filter(({ latest }) => latest.id === id),
    ...removed.sort((a, b) => lastPosition(b) - lastPosition(a)),
  ]
  if (first) return Either.right([first, ...rest])
  const renamed = histories.findLast(({ versions }) => versions.some(({ skill }) => skill?.name === name))?.latest
  const member = histories.find(({ latest }) => latest.plugin?.id === name)?.latest
  const none = (message: string) => Either.left(new NotFound({ code: "not-found", message }))
  if (renamed) return none(`${name} was renamed ${renamed.name}. Its whole history goes by that name.`)
  if (member) return none(`${name} is a plugin. Name one of its skills, such as ${name}:${member.asked}.`)
  const hint = didYouMean(name, new Set(histories.map(({ latest }) => latest.name)))
  return none(`No skill named "${name}" has a history.${hint}`)
}

export const versionAt = ({ versions }: History, point: Point): Version | undefined =>
  versions.findLast((version) =>
    "position" in point ? version.position <= point.position : version.time <= point.time,
  )

/** Whichever skill of the name was in the library at that point, as it was then. */
export const skillAt = (histories: ReadonlyArray<History>, point: Point): Skill | undefined =>
  histories.map((history) => versionAt(history, point)?.skill).find((skill) => skill !== undefined)
