import { existsSync } from "node:fs"
import { readFile } from "node:fs/promises"
import { join } from "node:path"
import { serveStatic } from "@hono/node-server/serve-static"
import { Hono } from "hono"
import { NotFound } from "../../core/kernel/errors.js"

/** The app's own files, which hold nothing of the library and need no token. */
export const webApp = (folder: string) => {
  const app = new Hono()
  if (!existsSync(join(folder, "index.html"))) {
    return app.get("/", () => {
      throw new NotFound({ code: "not-found", message: 'The web app is not built. Run "npm run build".' })
    })
  }
  return app
    .on("GET", ["/", "/index.html"], async (c) => {
      const page = await readFile(join(folder, "index.html"), "utf8")
      // Without this mark the same page keeps its library in the browser.
      return c.html(page.replace("<html", '<html data-backend="server"'))
    })
    .get("/assets/*", async (c, next) => {
      await next()
      // Their names carry a hash of their content.
      if (c.res.ok) c.header("Cache-Control", "public, max-age=31536000, immutable")
    })
    .get("*", serveStatic({ root: folder }))
}
