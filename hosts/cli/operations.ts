import * as Effect from "effect/Effect"
import type { Signer } from "../../core/access/signer.js"
import type { OperationName } from "../../core/app/client.js"
import type { Services } from "../../core/app/services.js"
import type { AgentFolders } from "../../core/delivery/port.js"
import type { AnyOperation } from "../../core/kernel/operation.js"
import type { SourceHistory } from "../../core/source/history.js"
import type { TeamServers } from "../../core/sync/follow/port.js"
import type { Repositories } from "../../core/sync/repository.js"
import { skillbookHome } from "../node/home.js"

const runnable = async () => (await import("../../core/runnable/operations.js")).runnableOperations
const review = async () => (await import("../../core/review/operations.js")).reviewOperations
const finding = async () => (await import("../../core/app/find/operations.js")).findOperations
const access = async () => (await import("../../core/access/operations.js")).accessOperations

const onDisk = async (operation: AnyOperation<Services | AgentFolders>): Promise<AnyOperation<Services>> => {
  const disk = await import("./folders/on-disk.js")
  return { ...operation, run: (input) => disk.onDisk(operation.run(input)) }
}

const signing = async (operation: AnyOperation<Services | Signer>): Promise<AnyOperation<Services>> => {
  const { jwtSigner } = await import("../../adapters/jwt/signer.js")
  return { ...operation, run: (input) => Effect.provide(operation.run(input), jwtSigner) }
}

const withHistory = async (
  operation: AnyOperation<Services | AgentFolders | SourceHistory>,
): Promise<AnyOperation<Services | AgentFolders>> => {
  const { gitHistory } = await import("../../adapters/git/history.js")
  return { ...operation, run: (input) => Effect.provide(operation.run(input), gitHistory()) }
}

const withTeams = async (operation: AnyOperation<Services | AgentFolders | Repositories | TeamServers>) => {
  const [{ gitRepositories }, { teamServers }] = await Promise.all([
    import("../../adapters/git/repositories.js"),
    import("../../adapters/http-client/team-servers.js"),
  ])
  const ports = [gitRepositories(skillbookHome()), teamServers(skillbookHome())] as const
  return onDisk({ ...operation, run: (input) => Effect.provide(operation.run(input), [...ports]) })
}

/** Start-up is imports, so a run loads only the operations that it calls. */
const loaders: Readonly<Record<OperationName, () => Promise<AnyOperation<Services>>>> = {
  list: async () => (await import("../../core/app/list.js")).list,
  show: async () => (await import("../../core/app/show.js")).show,
  showFile: async () => (await import("../../core/app/show.js")).showFile,
  create: async () => (await import("../../core/catalog/skill/operations/create.js")).create,
  edit: async () => (await import("../../core/catalog/skill/operations/edit.js")).edit,
  copy: async () => (await import("../../core/catalog/skill/operations/copy.js")).copy,
  export: async () => (await import("../../core/catalog/skill/operations/export.js")).exportSkill,
  enable: async () => (await import("../../core/catalog/skill/operations/toggle.js")).enable,
  disable: async () => (await import("../../core/catalog/skill/operations/toggle.js")).disable,
  remove: async () => (await import("../../core/catalog/skill/operations/remove.js")).remove,
  enableMany: async () => (await import("../../core/catalog/set/many.js")).enableMany,
  disableMany: async () => (await import("../../core/catalog/set/many.js")).disableMany,
  removeMany: async () => (await import("../../core/catalog/set/many.js")).removeMany,
  setAdd: async () => (await import("../../core/catalog/set/operations.js")).setAdd,
  setRemove: async () => (await import("../../core/catalog/set/operations.js")).setRemove,
  setList: async () => (await import("../../core/catalog/set/operations.js")).setList,
  validate: async () => (await import("../../core/install/validate.js")).validate,
  inspect: async () => (await import("../../core/app/inspect.js")).inspect,
  add: async () => (await import("../../core/app/add.js")).add,
  pluginUpgrade: async () => (await import("../../core/app/plugin-upgrade.js")).pluginUpgrade,
  pluginList: async () => (await import("../../core/catalog/plugin/operations/show.js")).pluginList,
  pluginShow: async () => (await import("../../core/catalog/plugin/operations/show.js")).pluginShow,
  pluginEnable: async () => (await import("../../core/catalog/plugin/operations/switch.js")).pluginEnable,
  pluginDisable: async () => (await import("../../core/catalog/plugin/operations/switch.js")).pluginDisable,
  pluginRemove: async () => (await import("../../core/catalog/plugin/operations/switch.js")).pluginRemove,
  pluginFeatured: async () => (await import("../../core/catalog/plugin/operations/featured.js")).pluginFeatured,
  presetList: async () => (await import("../../core/catalog/plugin/operations/presets.js")).presetList,
  presetShow: async () => (await import("../../core/catalog/plugin/operations/presets.js")).presetShow,
  presetCopy: async () => (await import("../../core/catalog/plugin/operations/presets.js")).presetCopy,
  presetEdit: async () => (await import("../../core/catalog/plugin/operations/presets.js")).presetEdit,
  presetRemove: async () => (await import("../../core/catalog/plugin/operations/presets.js")).presetRemove,
  index: async () => (await import("../../core/conversation/index/index-prompt.js")).index,
  search: async () => (await import("../../core/conversation/search/discover.js")).search,
  find: async () => (await finding()).find,
  sourceAdd: async () => (await finding()).sourceAdd,
  sourceRemove: async () => (await finding()).sourceRemove,
  sourceList: async () => (await finding()).sourceList,
  sourceRefresh: async () => (await finding()).sourceRefresh,
  testPrompts: async () => (await finding()).testPrompts,
  loadable: async () => (await import("../../core/conversation/search/discover.js")).loadable,
  suggest: async () => (await import("../../core/conversation/search/discover.js")).suggest,
  readFile: async () => (await import("../../core/conversation/load/read-file.js")).readFile,
  commands: async () => (await import("../../core/conversation/commands/commands.js")).commands,
  commandShow: async () => (await import("../../core/conversation/commands/commands.js")).commandShow,
  command: async () => (await import("../../core/conversation/commands/run-command.js")).command,
  siteAdd: async () => (await import("../../core/catalog/site/operations.js")).siteAdd,
  siteList: async () => (await import("../../core/catalog/site/operations.js")).siteList,
  siteRemove: async () => (await import("../../core/catalog/site/operations.js")).siteRemove,
  siteCopy: async () => (await import("../../core/catalog/site/operations.js")).siteCopy,
  promptServerAdd: async () => (await import("../../core/conversation/prompt-servers/operations.js")).promptServerAdd,
  promptServerList: async () => (await import("../../core/conversation/prompt-servers/operations.js")).promptServerList,
  promptServerRemove: async () =>
    (await import("../../core/conversation/prompt-servers/operations.js")).promptServerRemove,
  load: async () => (await import("../../core/conversation/load/load.js")).load,
  threadList: async () => (await import("../../core/conversation/threads/list.js")).threadList,
  threadShow: async () => (await import("../../core/conversation/threads/replay.js")).threadShow,
  threadFork: async () => (await import("../../core/conversation/threads/lifecycle.js")).threadFork,
  threadReset: async () => (await import("../../core/conversation/threads/lifecycle.js")).threadReset,
  stats: async () => (await import("../../core/app/use/stats.js")).stats,
  recordUse: async () => (await import("../../core/conversation/use/record.js")).recordUse,
  folderStats: async () => onDisk((await import("../../core/app/use/folder-stats.js")).folderStats),
  disableUnused: async () => onDisk((await import("../../core/app/use/folder-stats.js")).disableUnused),
  log: async () => (await import("../../core/history/log/log.js")).log,
  diff: async () => (await import("../../core/history/versions/diff.js")).diff,
  undo: async () => (await import("../../core/history/undo/undo.js")).undo,
  restore: async () => (await import("../../core/history/versions/restore.js")).restore,
  purge: async () => (await import("../../core/history/maintenance.js")).purge,
  verify: async () => (await import("../../core/history/maintenance.js")).verify,
  rebuild: async () => (await import("../../core/history/maintenance.js")).rebuild,
  backup: async () => (await import("../../core/history/maintenance.js")).backup,
  restoreBackup: async () => (await import("../../core/history/maintenance.js")).restoreBackup,
  link: async () => onDisk((await import("../../core/delivery/link.js")).link),
  unlink: async () => onDisk((await import("../../core/delivery/unlink.js")).unlink),
  status: async () => onDisk((await import("../../core/app/policy/check-install.js")).status),
  links: async () => onDisk((await import("../../core/delivery/list-links.js")).listLinks),
  repair: async () => onDisk((await import("../../core/delivery/repair.js")).repair),
  agents: async () => onDisk((await import("../../core/delivery/agents/list.js")).listAgents),
  install: async () => onDisk((await import("../../core/delivery/install.js")).install),
  checkInstall: async () => onDisk((await import("../../core/app/policy/check-install.js")).checkInstall),
  report: async () => onDisk((await import("../../core/app/report.js")).report),
  diffLock: async () => onDisk((await import("../../core/delivery/diff-lock.js")).diffLock),
  adopt: async () => onDisk((await import("../../core/delivery/adopt/adopt.js")).adopt),
  init: async () => onDisk((await import("../../core/delivery/init/init.js")).init),
  outdated: async () => onDisk((await import("../../core/app/update.js")).outdated),
  update: async () => onDisk((await import("../../core/app/update.js")).update),
  track: async () => onDisk(await withHistory((await import("../../core/delivery/update/track.js")).track)),
  revoke: async () => onDisk((await import("../../core/app/revoke.js")).revokeInFolders),
  liftRevocation: async () => (await import("../../core/catalog/revocation/operations.js")).liftRevocation,
  where: async () => onDisk((await import("../../core/app/where.js")).whereWithFolders),
  follow: async () => withTeams((await import("../../core/sync/follow/operations.js")).follow),
  unfollow: async () => withTeams((await import("../../core/sync/follow/operations.js")).unfollow),
  refreshTeams: async () => withTeams((await import("../../core/sync/follow/refresh-teams.js")).refreshTeams),
  teamHead: async () => (await import("../../core/sync/follow/publish.js")).teamHead,
  teamSnapshot: async () => (await import("../../core/sync/follow/publish.js")).teamSnapshot,
  teamContent: async () => (await import("../../core/sync/follow/publish.js")).teamContent,
  teamReport: async () => (await import("../../core/sync/follow/followers.js")).teamReport,
  sync: async () => withTeams((await import("../../core/sync/sync.js")).sync),
  syncStatus: async () => withTeams((await import("../../core/sync/status.js")).syncStatus),
  syncState: async () => (await import("../../core/sync/state.js")).syncState,
  syncForget: async () => (await import("../../core/sync/status.js")).syncForget,
  runnables: async () => (await runnable()).runnables,
  invocable: async () => (await runnable()).invocable,
  trust: async () => (await runnable()).trust,
  untrust: async () => (await runnable()).untrust,
  pinKey: async () => (await runnable()).pinKey,
  invoke: async () => (await runnable()).invoke,
  chain: async () => (await runnable()).chain,
  reload: async () => (await runnable()).reload,
  reviewList: async () => (await review()).reviewList,
  reviewShow: async () => (await review()).reviewShow,
  reviewApprove: async () => (await review()).reviewApprove,
  reviewReject: async () => (await review()).reviewReject,
  createToken: async () => signing((await access()).createToken),
  listTokens: async () => signing((await access()).listTokens),
  revokeToken: async () => signing((await access()).revokeToken),
}

export const findOperation = (name: OperationName) => Effect.promise(loaders[name])
