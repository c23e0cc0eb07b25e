import { join } from "node:path"
import * as Effect from "effect/Effect"
import type { RegistryPort } from "../../core/runnable/package/registry.js"
import { existingPath } from "../filesystem/local-place.js"
import type { NodeSourceOptions } from "../filesystem/source-options.js"
import { nodeHttp } from "../http/node-http.js"

export interface RegistryOptions extends NodeSourceOptions {
  /** Whether an install is announced to the runtime on SKILLS_RUNTIME_PORT. */
  readonly notify?: boolean | undefined
}

const client = Effect.promise(() => import("./client.js"))
const disk = Effect.promise(() => import("./disk.js"))
const notices = Effect.promise(() => import("./notify.js"))

/** The registry that SKILLS_REGISTRY names, with its cache in `home`. Nothing loads until it is asked. */
export const nodeRegistry = (home: string, options: RegistryOptions = {}, env = process.env): RegistryPort => {
  const online = Effect.provide(nodeHttp(options))
  const folder = join(home, "cache", "packages")
  return {
    url: env.SKILLS_REGISTRY?.trim() || undefined,
    isLocal: (typed) => Effect.sync(() => options.localFiles !== false && existingPath(typed) !== undefined),
    resolve: (url, name) => online(Effect.flatMap(client, (it) => it.resolveNamespace(url, name))),
    fetch: (namespace, wanted, { cache }) =>
      online(Effect.flatMap(client, (it) => it.fetchRelease(namespace, wanted, { folder, write: cache }))),
    emptyCache: Effect.flatMap(disk, (it) => it.removeFolder(folder)),
    notify: options.notify ? Effect.flatMap(notices, (it) => it.notifyRuntime(home, env)) : Effect.succeed([]),
  }
}
