import * as Either from "effect/Either"
import { isJsonObject, type Manifest } from "../package/manifest.js"

const messageOf = (error: unknown): string => {
  if (typeof error === "string") return error
  if (isJsonObject(error) && typeof error.message === "string") return error.message
  return JSON.stringify(error) ?? "it gave no reason"
}

/** The data in what a handler returned, or its error. Anything that is not one of the two envelopes is data. */
export const unwrap = (value: unknown): Either.Either<unknown, string> => {
  if (!isJsonObject(value)) return Either.right(value ?? null)
  if (value.success === false) return Either.left(messageOf(value.error))
  const isEnvelope = value.success === true && ("data" in value || Object.keys(value).length === 1)
  return Either.right(isEnvelope ? (value.data ?? null) : value)
}

/** One step's output as the next step's input. Unmapped fields pass through, unless a renamed one takes their name. */
export const mapOutput = ({ output_mapping = {} }: Manifest, data: unknown): unknown => {
  if (!isJsonObject(data)) return data
  const renames = new Map(Object.entries(output_mapping))
  const fields = Object.entries(data)
  return Object.fromEntries([
    ...fields.filter(([key]) => !renames.has(key)),
    ...fields.filter(([key]) => renames.has(key)).map(([key, value]) => [renames.get(key), value]),
  ])
}

const maxDepth = 1_000
/** The depths of all values, added up. Indented JSON grows with this sum, and a string's length is limited. */
const maxTotalDepth = 32_000_000

/** Why a value cannot safely be written as JSON, if it cannot. Goes level by level, so the stack does not grow. */
export const nestingFault = (value: unknown): string | undefined => {
  let totalDepth = 0
  for (let [depth, level] = [0, [value]]; level.length > 0; depth++) {
    if (depth > maxDepth) return `nested more than ${maxDepth} levels deep`
    totalDepth += depth * level.length
    if (totalDepth > maxTotalDepth) return "nested too deeply for its size"
    level = level.flatMap((each) => (typeof each === "object" && each !== null ? Object.values(each) : []))
  }
  return undefined
}
