import type { MiddlewareHandler } from "hono"
import { bodyLimit } from "hono/body-limit"
import { sizeText } from "../../core/files/tree/limits.js"
import { Refused, remedy } from "../../core/kernel/errors.js"

export const boundedBody = (maxSize: number): MiddlewareHandler => {
  const tooLarge = () =>
    new Refused({
      code: "too-large",
      message: `The request's body is over ${sizeText(maxSize)}. Send less, or start the server with a higher limit.`,
      facts: { limit: maxSize },
      remedies: [remedy("raise the limit", "serve", { maxBody: null })],
    })
  const counted = bodyLimit({
    maxSize,
    onError: (c) => {
      // The rest of the body stays unread, so this connection can carry no other request.
      c.header("Connection", "close")
      throw tooLarge()
    },
  })
  // A stated length is judged without opening the body, which lets Node discard it and the client read the answer.
  return (c, next) => {
    if (c.req.header("Transfer-Encoding") !== undefined) return counted(c, next)
    if (Number(c.req.header("Content-Length")) > maxSize) throw tooLarge()
    return next()
  }
}
