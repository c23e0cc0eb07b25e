import { existsSync, readFileSync, realpathSync, statSync } from "node:fs"
import { sep } from "node:path"
import { machineFileIn, stateIn } from "../../adapters/agent-folders/state-paths.js"
import { skillbookHome } from "./home.js"

/** This computer and the working folder, as links and pins name them. Neither matters until something is linked. */
export const thisPlace = () => {
  const file = machineFileIn(stateIn(skillbookHome()))
  if (!existsSync(file)) return {}
  // The working folder may have been deleted.
  const folder = statSync(".").nlink > 0 ? realpathSync.native(".").replaceAll(sep, "/") : undefined
  return { machine: readFileSync(file, "utf8"), folder }
}
