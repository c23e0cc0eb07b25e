import { signal } from "@preact/signals"

export interface Rights {
  readonly scopes: ReadonlyArray<string>
  /** Whether the server lets this token work on its computer's folders. */
  readonly atHome?: boolean | undefined
}

/** What the server said of the token in use. It only decides which screens are offered: the server checks each call. */
export const rights = signal<Rights | undefined>(undefined)

export const setRights = (next: Rights) => {
  rights.value = next
}

export const isAtHome = () => rights.value?.atHome === true

export const mayReview = () => rights.value?.scopes.some((scope) => scope === "write" || scope === "admin") === true
