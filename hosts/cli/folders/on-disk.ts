import * as Effect from "effect/Effect"
import { agentFolders } from "../../../adapters/agent-folders/disk.js"
import { skillbookHome } from "../../node/home.js"

export const onDisk = <A, E, R>(work: Effect.Effect<A, E, R>) => Effect.provide(work, agentFolders(skillbookHome()))
