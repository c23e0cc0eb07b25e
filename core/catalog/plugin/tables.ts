import { table } from "../../ledger/rows/table.js"
import { Plugin, Preset } from "./plugin.js"

export const plugins = table("plugin", Plugin)

/** The user's own presets. A plugin's are in its row, and come and go with it. */
export const presets = table("preset", Preset)
