import type { ComponentChildren } from "preact"
import { isServed } from "../backend/library.js"
import { isAtHome, rights } from "../backend/rights.js"
import { translated } from "../text/translated.js"
import { Empty, Waiting } from "./notice.js"
import { Page } from "./page.js"

const words = translated(
  {
    title: "Only on your own computer",
    text: "This works on the folders of the computer that serves the page. It takes that computer’s own sign-in link, on a server that is not shared.",
  },
  {
    title: "仅限在自己的电脑上使用",
    text: "此功能会操作提供本页面的那台电脑上的文件夹，需要使用该电脑自己的登录链接，且服务器未与他人共享。",
  },
)

/** A screen that works on the folders of the server's computer, or why it is not offered. */
export const AtHome = ({ title, children }: { title: string; children: ComponentChildren }) =>
  isAtHome() ? (
    children
  ) : (
    <Page title={title}>{isServed() && !rights.value ? <Waiting /> : <Empty icon="lock" {...words()} />}</Page>
  )
