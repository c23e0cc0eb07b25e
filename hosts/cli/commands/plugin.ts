import { resolve } from "node:path"
import type { Command } from "commander"
import { call, type OutputOf } from "../../../core/app/client.js"
import { describeOrigin } from "../../../core/kernel/origin.js"
import { withDecisions } from "../add/options.js"
import type { PackOptions } from "../add/pack.js"
import { asking } from "../add/questions.js"
import { renderReport, skippedLines, tally } from "../add/render.js"
import type { Cli } from "../cli.js"
import { withFolderWarnings } from "../folders/folder-warnings.js"
import { examples } from "../options.js"
import { table } from "../table.js"
import { localTime, paint } from "../terminal.js"

type PluginSummary = OutputOf<"pluginList">[number]

const state = (enabled: boolean) => (enabled ? "on" : paint.dim("off"))

const holdings = ({ assets }: PluginSummary) => {
  const of = (kind: string) => assets.filter((asset) => asset.kind === kind).length
  return tally({
    skill: of("skill"),
    command: of("command"),
    preset: of("preset"),
    "site instruction": of("site-instruction"),
  })
}

const renderList = (plugins: ReadonlyArray<PluginSummary>) =>
  plugins.length === 0
    ? 'No plugins are installed. "skillbook add SOURCE" installs one.'
    : table(
        ["id", "version", "state", "assets", "description"],
        plugins.map((plugin) => [
          plugin.id,
          plugin.version ?? "",
          state(plugin.enabled),
          holdings(plugin),
          plugin.description ?? "",
        ]),
      )

const renderPlugin = (plugin: OutputOf<"pluginShow">) =>
  [
    `${paint.bold(plugin.id)}${plugin.version ? ` ${plugin.version}` : ""}${plugin.name === plugin.id ? "" : ` (${plugin.name})`}`,
    ...(plugin.description ? [plugin.description] : []),
    "",
    table(
      ["", ""],
      [
        ["State", state(plugin.enabled)],
        ["Format", plugin.format],
        ["Source", describeOrigin(plugin.origin)],
        [
          "Files",
          `${plugin.files.length}${plugin.whole ? " (whole)" : ""}${plugin.scripts ? `, scripts ${plugin.scripts === "keep" ? "kept" : "dropped"}` : ""}`,
        ],
        ["Updated", localTime(plugin.updatedAt)],
      ],
    ),
    "",
    table(
      ["asset", "kind", "state"],
      plugin.assets.map(({ name, kind, enabled }) => [name, kind, state(enabled)]),
    ),
    ...(plugin.skipped.length > 0 ? ["", "Not imported:", ...skippedLines(plugin.skipped)] : []),
  ].join("\n")

export const register = (program: Command, cli: Cli): void => {
  const plugin = program
    .command("plugin")
    .description("list, switch, upgrade, remove and pack plugins")
    .addHelpText(
      "after",
      examples("plugin list", "plugin disable superpowers", "plugin pack ./release-kit --out release-kit.zip"),
    )

  plugin
    .command("list")
    .description("list the installed plugins")
    .action(() => cli.run(call("pluginList", {}), renderList))

  plugin
    .command("show <id>")
    .description("show a plugin's assets, and what was not imported")
    .action((id: string) => cli.run(call("pluginShow", { id }), renderPlugin))

  const toggle = (verb: string, operation: "pluginEnable" | "pluginDisable", description: string) =>
    plugin
      .command(`${verb} <id>`)
      .description(description)
      .action((id: string) =>
        cli.run(withFolderWarnings(call(operation, { id })), (result) => {
          cli.warn(result.warnings)
          return `Plugin ${result.id} ${result.changed ? "is now" : "was already"} ${verb}d.`
        }),
      )
  toggle("enable", "pluginEnable", "switch a plugin on, and with it the skills that were on")
  toggle("disable", "pluginDisable", "switch a plugin off, with all its assets")

  withDecisions(plugin.command("upgrade <id>"))
    .description("replace a plugin with what its source holds now, keeping ids and switches")
    .action((id: string, options: object) =>
      cli.run(asking(cli, call("pluginUpgrade", { ...options, id })), (report) => renderReport(cli, report)),
    )

  plugin
    .command("remove <id>")
    .alias("uninstall")
    .description("remove a plugin and its assets; your copies of them stay")
    .option("-y, --yes", "accepted for scripts; removing never asks, as it can be undone")
    .action((id: string) =>
      cli.run(withFolderWarnings(call("pluginRemove", { id })), (removed) => {
        cli.warn(removed.warnings)
        return `Removed plugin ${removed.id}. "skillbook undo" brings it back.`
      }),
    )

  plugin
    .command("pack [folder]")
    .description("make a declared plugin, as a ZIP, from a folder")
    .option("-o, --out <file>", "where to write it (default: <id>.zip)")
    .option("--id <id>", "its id (default: from its manifest, or the folder's name)")
    .option("--name <name>", "the name that people see")
    .option("--plugin-version <text>", "its version (default: from its manifest, or 0.1.0)")
    .option("--manifest", "write the manifest into the folder instead, for publishing it as a repository")
    .option("--force", "replace the file at --out, or a manifest whose other fields would be lost")
    .action(async (folder: string | undefined, options: PackOptions) => {
      const { packFolder } = await import("../add/pack.js")
      await cli.runAlone(packFolder(resolve(folder ?? "."), options), ({ id, version, path, skipped, warnings }) => {
        cli.warn(warnings)
        if (skipped.length > 0) cli.note(["left out:", ...skippedLines(skipped)].join("\n"))
        return `Wrote plugin ${id} ${version} to ${path}`
      })
    })

  plugin
    .command("featured")
    .description("list the plugins of the built-in index")
    .action(() =>
      cli.run(call("pluginFeatured", {}), (featured) =>
        featured.length === 0
          ? 'No plugins are featured. "skillbook add OWNER/REPO --list" shows what any repository offers.'
          : table(
              ["name", "source", "description"],
              featured.map(({ name, source, description }) => [name, source, description ?? ""]),
            ),
      ),
    )
}
