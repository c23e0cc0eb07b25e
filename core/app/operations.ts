import { pluginFeatured } from "../catalog/plugin/operations/featured.js"
import { presetCopy, presetEdit, presetList, presetRemove, presetShow } from "../catalog/plugin/operations/presets.js"
import { pluginList, pluginShow } from "../catalog/plugin/operations/show.js"
import { pluginDisable, pluginEnable, pluginRemove } from "../catalog/plugin/operations/switch.js"
import { disableMany, enableMany, removeMany } from "../catalog/set/many.js"
import { setAdd, setList, setRemove } from "../catalog/set/operations.js"
import { siteAdd, siteCopy, siteList, siteRemove } from "../catalog/site/operations.js"
import { copy } from "../catalog/skill/operations/copy.js"
import { create } from "../catalog/skill/operations/create.js"
import { edit } from "../catalog/skill/operations/edit.js"
import { exportSkill } from "../catalog/skill/operations/export.js"
import { remove } from "../catalog/skill/operations/remove.js"
import { disable, enable } from "../catalog/skill/operations/toggle.js"
import { commandShow, commands } from "../conversation/commands/commands.js"
import { command } from "../conversation/commands/run-command.js"
import { index } from "../conversation/index/index-prompt.js"
import { load } from "../conversation/load/load.js"
import { readFile } from "../conversation/load/read-file.js"
import { promptServerAdd, promptServerList, promptServerRemove } from "../conversation/prompt-servers/operations.js"
import { loadable, search, suggest } from "../conversation/search/discover.js"
import { threadFork, threadReset } from "../conversation/threads/lifecycle.js"
import { threadList } from "../conversation/threads/list.js"
import { threadShow } from "../conversation/threads/replay.js"
import { recordUse } from "../conversation/use/record.js"
import { log } from "../history/log/log.js"
import { backup, purge, rebuild, restoreBackup, verify } from "../history/maintenance.js"
import { withChangeId } from "../history/undo/change-id.js"
import { undo } from "../history/undo/undo.js"
import { diff } from "../history/versions/diff.js"
import { restore } from "../history/versions/restore.js"
import { validate } from "../install/validate.js"
import type { AnyOperation } from "../kernel/operation.js"
import { syncState } from "../sync/state.js"
import { add } from "./add.js"
import { inspect } from "./inspect.js"
import { list } from "./list.js"
import { pluginUpgrade } from "./plugin-upgrade.js"
import type { Services } from "./services.js"
import { show, showFile } from "./show.js"
import { stats } from "./use/stats.js"

/** The operations that work on any store and in any host, by the names of their methods and routes. */
export const operations = {
  list,
  show,
  showFile,
  create: withChangeId(create),
  edit: withChangeId(edit),
  copy: withChangeId(copy),
  export: exportSkill,
  enable: withChangeId(enable),
  disable: withChangeId(disable),
  remove: withChangeId(remove),
  enableMany: withChangeId(enableMany),
  disableMany: withChangeId(disableMany),
  removeMany: withChangeId(removeMany),
  setAdd: withChangeId(setAdd),
  setRemove: withChangeId(setRemove),
  setList,
  validate,
  inspect,
  add: withChangeId(add),
  pluginUpgrade: withChangeId(pluginUpgrade),
  pluginList,
  pluginShow,
  pluginEnable: withChangeId(pluginEnable),
  pluginDisable: withChangeId(pluginDisable),
  pluginRemove: withChangeId(pluginRemove),
  pluginFeatured,
  presetList,
  presetShow,
  presetCopy: withChangeId(presetCopy),
  presetEdit: withChangeId(presetEdit),
  presetRemove: withChangeId(presetRemove),
  index,
  search,
  suggest,
  loadable,
  readFile,
  commands,
  commandShow,
  command,
  siteAdd: withChangeId(siteAdd),
  siteList,
  siteRemove: withChangeId(siteRemove),
  siteCopy: withChangeId(siteCopy),
  promptServerAdd: withChangeId(promptServerAdd),
  promptServerList,
  promptServerRemove: withChangeId(promptServerRemove),
  load,
  threadList,
  threadShow,
  threadFork,
  threadReset,
  stats,
  recordUse,
  log,
  diff,
  undo: withChangeId(undo),
  restore: withChangeId(restore),
  purge,
  verify,
  rebuild,
  backup,
  restoreBackup,
  syncState,
} satisfies Record<string, AnyOperation<Services>>
export type Operations = typeof operations
