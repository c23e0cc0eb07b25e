import { type Browser, type BrowserContextOptions, chromium } from "playwright-core"
import { afterAll, beforeAll, expect, onTestFinished } from "vitest"
import { chromiumOptions } from "../../properties/support/chromium.js"
import { backends, visitor } from "./app.fixture.js"

/** Fails the test if its page threw or broke the policy. */
const visit = async <Host extends { link: string }>(browser: Browser, host: Host, options?: BrowserContextOptions) => {
  const { close, complaints, ...tabs } = await visitor(browser, host.link, options)
  onTestFinished(async () => {
    await close()
    expect(complaints).toEqual([])
  })
  return { ...host, ...tabs }
}

/** One Chromium for a suite. Each test opens an empty library. */
export const withBrowser = () => {
  let browser: Browser
  beforeAll(async () => {
    browser = await chromium.launch(chromiumOptions)
  })
  afterAll(() => browser.close())
  return async (backend: keyof typeof backends, options?: BrowserContextOptions) => {
    const host = await backends[backend]()
    onTestFinished(() => void host.stop())
    return visit(browser, host, options)
  }
}

/** One Chromium and one server for a suite, whose tests each get a browser profile and share the library. */
export const withServer = () => {
  let browser: Browser
  let host: Awaited<ReturnType<typeof backends.server>>
  beforeAll(async () => {
    ;[browser, host] = await Promise.all([chromium.launch(chromiumOptions), backends.server()])
  })
  afterAll(() => Promise.all([browser.close(), host.stop()]))
  return (options?: BrowserContextOptions) => visit(browser, host, options)
}
