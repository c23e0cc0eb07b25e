import { adopt } from "../delivery/adopt/adopt.js"
import { listAgents } from "../delivery/agents/list.js"
import { diffLock } from "../delivery/diff-lock.js"
import { init } from "../delivery/init/init.js"
import { install } from "../delivery/install.js"
import { link } from "../delivery/link.js"
import { listLinks } from "../delivery/list-links.js"
import { repair } from "../delivery/repair.js"
import { unlink } from "../delivery/unlink.js"
import { track } from "../delivery/update/track.js"
import { withChangeId } from "../history/undo/change-id.js"
import { follow, unfollow } from "../sync/follow/operations.js"
import { refreshTeams } from "../sync/follow/refresh-teams.js"
import { syncForget, syncStatus } from "../sync/status.js"
import { sync } from "../sync/sync.js"
import { checkInstall, status } from "./policy/check-install.js"
import { report } from "./report.js"
import { outdated, update } from "./update.js"
import { disableUnused, folderStats } from "./use/folder-stats.js"

/** The operations on this machine's agent folders. A server offers only those in `homeOperations`. */
export const folderOperations = {
  link: withChangeId(link),
  unlink: withChangeId(unlink),
  links: listLinks,
  repair: withChangeId(repair),
  status,
  agents: listAgents,
  install: withChangeId(install),
  checkInstall,
  report,
  diffLock,
  adopt: withChangeId(adopt),
  init,
  outdated,
  update: withChangeId(update),
  track,
  follow,
  unfollow,
  refreshTeams,
  sync,
  syncStatus,
  syncForget,
  folderStats,
  disableUnused,
}
