import { Failed } from "../../../core/kernel/errors.js"
import { addonFolder, availableDriver } from "./available.js"
import type { Database, Driver, OpenOptions } from "./driver.js"

const noDriver = () => {
  const folder = addonFolder()
  const build = folder
    ? `Or build it, which may need Python, make and a C++ compiler:\n  npm run install --prefix "${folder}"`
    : "Or install Python, make and a C++ compiler, and then install Skillbook again."
  return new Failed({
    code: "unmet-requirement",
    message: `On Node ${process.versions.node} Skillbook needs SQLite's addon, which is not built for this Node.\nUse Node 22.16 or later, which needs no addon. ${build}`,
    facts: { node: process.versions.node, folder },
  })
}

export const driver = (): Driver => {
  const found = availableDriver()
  if (!found) throw noDriver()
  return found
}

export const openDatabase = (path: string, options: OpenOptions = {}): Database => driver().open(path, options)
