import { accessOperations } from "../access/operations.js"
import { reviewOperations } from "../review/operations.js"
import { runnableOperations } from "../runnable/operations.js"
import { teamOperations } from "../sync/follow/served.js"
import { findOperations } from "./find/operations.js"
import { operations } from "./operations.js"

/** What a server offers. Those of agent folders are left out: they work on the folders of whoever runs the command. */
export const servedOperations = {
  ...operations,
  ...runnableOperations,
  ...accessOperations,
  ...teamOperations,
  ...findOperations,
  ...reviewOperations,
}
