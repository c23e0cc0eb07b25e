import * as Layer from "effect/Layer"
import { AgentFolders } from "../../core/delivery/port.js"
import { nodeDisk } from "./disk.js"
import type { Environment } from "./places.js"
import { stateIn } from "./state.js"

/** The agents' folders of this computer. `home` is Skillbook's own folder. */
export const agentFolders = (home: string, env: Environment = process.env): Layer.Layer<AgentFolders> =>
  Layer.sync(AgentFolders, () => nodeDisk(stateIn(home), env))
