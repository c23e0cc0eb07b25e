import * as Effect from "effect/Effect"
import { nodeSources } from "../../../adapters/filesystem/node-sources.js"
import { nodeHashing } from "../../../adapters/sha256/node.js"
import type { AddInput } from "../../../core/app/add-input.js"
import { asUpload } from "../../../core/app/add-upload.js"
import { Sha256 } from "../../../core/kernel/digest.js"
import { Progress } from "../../../core/kernel/progress.js"
import { Sources } from "../../../core/source/sources.js"

/** Reads a source on this machine, and gives the add that sends it. */
export const uploadOf = (typed: string, input: AddInput) =>
  Effect.gen(function* () {
    const source = yield* (yield* Sources).open({ typed, ref: input.ref })
    const upload = yield* asUpload(source, input)
    ;(yield* Progress).report({ label: "Uploading" })
    return upload
  }).pipe(Effect.scoped, Effect.provide(nodeSources()), Effect.provideService(Sha256, nodeHashing))
