import type { Remedy } from "../../core/kernel/errors.js"

const shown = (input: Remedy["input"]) =>
  `{ ${Object.entries(input)
    .flatMap(([field, value]) =>
      value === undefined ? [] : `${field}: ${value === null ? "…" : JSON.stringify(value)}`,
    )
    .join(", ")} }`.replace("{  }", "")

/** A message, then a sentence for each remedy that a program can follow with these methods. */
export const withMethodRemedies = (
  { message, remedies = [] }: { readonly message: string; readonly remedies?: ReadonlyArray<Remedy> | undefined },
  methods: object,
): string =>
  [
    message,
    ...remedies.flatMap(({ purpose, operation, input }) => {
      if (operation === undefined) return `To ${purpose}, pass ${shown(input)}.`
      return Object.hasOwn(methods, operation) ? `To ${purpose}, call ${operation}(${shown(input)}).` : []
    }),
  ].join("\n")
