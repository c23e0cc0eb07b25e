import type { Command } from "commander"
import * as Effect from "effect/Effect"
import { call } from "../../../core/app/client.js"
import { Misused } from "../../../core/kernel/errors.js"
import type { Cli } from "../cli.js"
import { chosenEditor, withEditor } from "../editor.js"
import { readText } from "../input.js"
import { examples } from "../options.js"
import { table } from "../table.js"
import { inert, paint } from "../terminal.js"

const editPreset = Effect.fnUntraced(function* (cli: Cli, id: string, file: string | undefined) {
  const save = (text: string) => call("presetEdit", { id, text })
  if (file) return yield* save(yield* readText(file))
  const { plugin, data } = yield* call("presetShow", { id })
  // The library gives its own refusal, before any time is spent in an editor.
  if (plugin) return yield* save(JSON.stringify(data))
  if (!cli.interactive && !chosenEditor()) {
    return yield* new Misused({
      code: "usage",
      message: "There is no editor to open. Set EDITOR, or give the JSON with --file.",
    })
  }
  const text = `${JSON.stringify(data, null, 2)}\n`
  return yield* withEditor(cli, { fileName: "preset.json", text, resume: `preset edit ${JSON.stringify(id)}` }, save)
})

export const register = (program: Command, cli: Cli): void => {
  const preset = program
    .command("preset")
    .description("list, show and copy the model presets that plugins bring")
    .addHelpText(
      "after",
      examples("preset list", "preset copy release-kit:research my-research", "preset edit my-research"),
    )

  preset
    .command("list")
    .description("list plugins' presets, and your copies")
    .action(() =>
      cli.run(call("presetList", {}), (presets) =>
        presets.length === 0
          ? "There are no presets. Plugins bring them."
          : table(
              ["id", "state", "model", "name"],
              presets.map(({ id, enabled, base, name }) => [
                id,
                enabled ? "on" : paint.dim("off"),
                `${base.connectionId}/${base.modelId}`,
                name,
              ]),
            ),
      ),
    )

  preset
    .command("show <id>")
    .description("show a preset's JSON")
    .action((id: string) => cli.run(call("presetShow", { id }), ({ data }) => inert(JSON.stringify(data, null, 2))))

  preset
    .command("copy <id> [new]")
    .description("copy a preset to one that you can edit")
    .action((id: string, to: string | undefined) =>
      cli.run(call("presetCopy", { id, to }), (copy) => `Copied to preset ${copy.id}.`),
    )

  preset
    .command("edit <id>")
    .description("edit a preset of your own in $EDITOR")
    .option("-f, --file <path>", "take the new JSON from a file, or - for standard input")
    .action((id: string, { file }: { file?: string }) =>
      cli.run(editPreset(cli, id, file), (saved) => `Saved preset ${saved.id}.`),
    )

  preset
    .command("remove <id>")
    .description("remove a preset of your own")
    .action((id: string) =>
      cli.run(
        call("presetRemove", { id }),
        (removed) => `Removed preset ${removed.id}. "skillbook undo" brings it back.`,
      ),
    )
}
