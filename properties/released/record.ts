// tsx properties/released/record.ts CHECKOUT FORMAT
// Records what the built checkout of a release offers and stores. Its library.backup.gz must be in place already.
import { execFileSync } from "node:child_process"
import { mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { gunzipSync, gzipSync } from "node:zlib"
import { IDBFactory, IDBKeyRange } from "fake-indexeddb"
import { newUser, root } from "../support/cli.js"
import { snapshot } from "../support/folders.js"
import { postgresUrl } from "../support/needs.js"
import { scratch, skillText } from "../support/scratch.js"
import { dumpIndexedDb } from "./indexeddb-dump.js"
import { parts } from "./surface.js"

const [checkout, format] = process.argv.slice(2)
const folder = join(root, "properties/fixtures/formats", format)
const save = (name, text) => writeFileSync(join(folder, name), name.endsWith(".gz") ? gzipSync(text) : text)
const load = (name) => import(pathToFileURL(join(checkout, `dist/lib/${name}.js`)).href)

mkdirSync(join(folder, "surface"), { recursive: true })
for (const [part, linesOf] of Object.entries(parts)) {
  save(`surface/${part}.txt`, `${[...new Set(await linesOf(checkout))].join("\n")}\n`)
}

const restoreInto = async (store) => {
  const library = await (await load("index")).openSkillbook({ store })
  await library.restoreBackup({ bytes: new Uint8Array(gunzipSync(readFileSync(join(folder, "library.backup.gz")))) })
  await library.close()
}

const indexedDB = new IDBFactory()
await restoreInto((await load("dexie")).dexieStore("library", { indexedDB, IDBKeyRange }))
save("library.indexeddb.gz", await dumpIndexedDb(indexedDB, "library"))

const psql = (command) => execFileSync("psql", [postgresUrl, "-qc", command])
const database = new URL("/skillbook_record", postgresUrl).href
psql("CREATE DATABASE skillbook_record")
await restoreInto(database)
const dump = execFileSync("pg_dump", ["--inserts", "--no-owner", "--no-privileges", database], { encoding: "utf8" })
// Without its schema's name and psql's own commands, it loads into whichever schema is current.
save("library.sql.gz", dump.replace(/^(?:\\|--|SELECT pg_catalog).*\n/gm, "").replace(/ public\.(?=skillbook_)/g, " "))
psql("DROP DATABASE skillbook_record")

const user = newUser({}, join(checkout, "dist/cli/main.cjs"))
const source = scratch({
  "own.md": skillText("own"),
  "kit/.claude-plugin/plugin.json": '{"name": "kit"}',
  "kit/GUIDE.md": "Shared.\n",
  "kit/skills/plan/SKILL.md": skillText("plan", "See [the guide](../../GUIDE.md)."),
})
execFileSync("mv", [join(source, "kit"), user.cwd])
await user.json(["new", "own", "-f", join(source, "own.md")])
await user.json(["add", "./kit"])
await user.json(["link", "own", "kit", "-a", "claude-code", "codex"])
save("project.json", `${JSON.stringify(snapshot(user.cwd), null, 2)}\n`)
