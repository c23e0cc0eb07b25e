import * as Effect from "effect/Effect"
import { concatBytes } from "../../core/files/archive/concat.js"
import { tooManyBytes } from "../../core/files/tree/limits.js"
import { Denied, Failed, Refused } from "../../core/kernel/errors.js"
import { Progress, type Step } from "../../core/kernel/progress.js"
import { bytesOf } from "../../core/kernel/text.js"
import { decoded, parseUrl, publicUrl, redacted } from "../../core/source/address.js"
import type { Http, HttpOptions, HttpResponse } from "../../core/source/http.js"

/** As much of a fetch response as is used, which the platform's and undici's both satisfy. */
export interface Answer {
  readonly url: string
  readonly status: number
  readonly headers: { get(name: string): string | null }
  readonly body: {
    getReader(): { read(): Promise<{ readonly done: boolean; readonly value?: Uint8Array | undefined }> }
    cancel(): Promise<void>
  } | null
}

export interface Timeouts {
  /** How long a server may send nothing. */
  readonly stallMs: number
  /** How long one download may take, however steadily it drips. */
  readonly totalMs: number
}

export const defaultTimeouts: Timeouts = { stallMs: 20_000, totalMs: 600_000 }

export interface Transport {
  /** One request. Redirects that it does not follow itself are followed here. */
  readonly send: (url: string, headers: Record<string, string>, signal: AbortSignal) => Promise<Answer>
  /** The message for a request that got no answer. */
  readonly explain: (url: string, cause: unknown) => string
  readonly timeouts?: Timeouts | undefined
}

const maxRedirects = 10

const invalid = (message: string) => new Refused({ code: "invalid-source", message })

/** Credentials go only to the origin they were given for, wherever a redirect leads. */
const headersFor = (url: URL, typed: URL, { accept, bearer }: HttpOptions): Record<string, string> => {
  const login = bytesOf(`${decoded(typed.username)}:${decoded(typed.password)}`)
  const basic = login.length > 1 && url.origin === typed.origin && `Basic ${btoa(String.fromCharCode(...login))}`
  const authorization = basic || (bearer?.origins.includes(url.origin) && `Bearer ${bearer.token}`)
  return { ...(accept && { accept }), ...(authorization && { authorization }) }
}

const follow = async ({ send }: Transport, typed: URL, options: HttpOptions, signal: AbortSignal) => {
  let url = typed
  for (let redirects = 0; redirects <= maxRedirects; redirects++) {
    const { href } = Object.assign(new URL(url), { username: "", password: "" })
    const answer = await send(href, headersFor(url, typed, options), signal)
    const location = answer.status >= 300 && answer.status < 400 ? answer.headers.get("location") : null
    if (location === null) return answer
    await answer.body?.cancel()
    const next = parseUrl(location, href)
    if (!next || (next.protocol !== "https:" && next.protocol !== url.protocol)) {
      throw invalid(`${publicUrl(typed)} redirects to ${redacted(location)}, which is not HTTPS. Check the address.`)
    }
    url = next
  }
  throw new Failed({ code: "network", message: `${publicUrl(typed)} redirects in circles. Check the address.` })
}

const readBody = async (answer: Answer, shown: string, limit: number, report: (step: Step) => void) => {
  const total = Number(answer.headers.get("content-length"))
  if (total > limit) throw tooManyBytes(shown, limit)
  const chunks: Array<Uint8Array> = []
  const reader = answer.body?.getReader()
  for (let done = 0; ; ) {
    report({ label: `Downloading ${shown}`, ...(total > 0 && done <= total && { done, total }) })
    const chunk = (await reader?.read())?.value
    if (!chunk) return concatBytes(chunks)
    done += chunk.length
    if (done > limit) throw tooManyBytes(shown, limit)
    chunks.push(chunk)
  }
}

/** The Http port on any fetch: bounded in size, time and redirects. */
export const fetchHttp = (transport: Transport): Http["Type"] => ({
  get: Effect.fn("Http.get")(function* (address, options) {
    const url = parseUrl(address)
    if (!url || !/^https?:$/.test(url.protocol)) return yield* invalid(`${redacted(address)} is not an HTTP address.`)
    const shown = publicUrl(url)
    const { stallMs, totalMs } = transport.timeouts ?? defaultTimeouts
    const { report } = yield* Progress
    const controller = new AbortController()
    const timedOut = (fault: string) =>
      new Failed({ code: "timeout", message: `${shown} timed out: ${fault}. Check the connection and try again.` })

    let watchdog: ReturnType<typeof setTimeout> | undefined
    const stillAlive = (step: Step) => {
      report(step)
      clearTimeout(watchdog)
      watchdog = setTimeout(() => controller.abort(timedOut(`nothing came for ${stallMs / 1000} seconds`)), stallMs)
    }

    const request = async (): Promise<HttpResponse> => {
      stillAlive({ label: `Asking ${url.host}` })
      const answer = await follow(transport, url, options, controller.signal)
      const { status, headers } = answer
      const bytes = status < 300 ? await readBody(answer, shown, options.limit, stillAlive) : new Uint8Array(0)
      return { url: answer.url, status, header: (name) => headers.get(name), bytes }
    }

    const explain = (thrown: unknown) => {
      const causes = [controller.signal.reason, thrown, thrown instanceof Error && thrown.cause]
      const known = causes.find(
        (cause) => cause instanceof Failed || cause instanceof Refused || cause instanceof Denied,
      )
      return known ?? new Failed({ code: "network", message: transport.explain(shown, thrown) })
    }

    return yield* Effect.tryPromise({ try: request, catch: explain }).pipe(
      Effect.timeoutFail({ duration: totalMs, onTimeout: () => timedOut(`it took over ${totalMs / 1000} seconds`) }),
      Effect.ensuring(
        Effect.sync(() => {
          controller.abort()
          clearTimeout(watchdog)
        }),
      ),
    )
  }),
})
