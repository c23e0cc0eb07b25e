import * as accessEvents from "../access/events.js"
import * as accessTables from "../access/token.js"
import * as pluginEvents from "../catalog/plugin/events.js"
import * as pluginTables from "../catalog/plugin/tables.js"
import * as revocationEvents from "../catalog/revocation/events.js"
import * as revocationTables from "../catalog/revocation/tables.js"
import * as setEvents from "../catalog/set/events.js"
import * as siteEvents from "../catalog/site/events.js"
import * as skillEvents from "../catalog/skill/events.js"
import * as skillTables from "../catalog/skill/tables.js"
import * as promptServerEvents from "../conversation/prompt-servers/events.js"
import * as threadEvents from "../conversation/threads/events.js"
import * as threadTables from "../conversation/threads/tables.js"
import * as useEvents from "../conversation/use/events.js"
import * as deliveryEvents from "../delivery/events.js"
import * as deliveryTables from "../delivery/tables.js"
import * as historyEvents from "../history/events.js"
import * as sourceEvents from "../install/listings/events.js"
import { definitionsIn } from "../ledger/domains.js"
import * as reviewEvents from "../review/events.js"
import * as reviewRule from "../review/rule.js"
import * as runnableEvents from "../runnable/events.js"
import * as runnableTables from "../runnable/tables.js"
import * as syncEvents from "../sync/events.js"
import * as followEvents from "../sync/follow/events.js"
import * as followTables from "../sync/follow/tables.js"

/** Every event and table. One that is exported from a module listed here needs no other mention. */
export const definitions = definitionsIn([
  skillEvents,
  skillTables,
  pluginEvents,
  pluginTables,
  siteEvents,
  setEvents,
  revocationEvents,
  revocationTables,
  followEvents,
  followTables,
  sourceEvents,
  promptServerEvents,
  threadEvents,
  threadTables,
  useEvents,
  deliveryEvents,
  deliveryTables,
  runnableEvents,
  runnableTables,
  accessEvents,
  accessTables,
  historyEvents,
  syncEvents,
  reviewEvents,
  reviewRule,
])
