import { join } from "node:path"

export const stateIn = (home: string): string => join(home, "folders")

/** It exists from the first time that anything is linked on this computer. */
export const machineFileIn = (state: string): string => join(state, "machine")
