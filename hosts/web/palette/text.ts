import { translated } from "../text/translated.js"

export const words = translated(
  {
    title: "Commands",
    find: "Find a command",
    none: "There are no commands yet. Each skill that is on gives one.",
    rest: "Arguments",
    page: { PAGE_URL: "Page address", PAGE_TITLE: "Page title", SELECTION: "Selected text" },
    compose: "Compose prompt",
    copy: "Copy prompt",
    change: "Change",
    mcp: "MCP prompt",
    untrusted: "Untrusted: from another program",
    unanswered: "Prompt servers that did not answer",
    more: (count: number) => `Keep typing to narrow down ${count.toLocaleString("en")} more.`,
  },
  {
    title: "命令",
    find: "查找命令",
    none: "还没有命令。每个已启用的技能都会提供一个命令。",
    rest: "参数",
    page: { PAGE_URL: "页面地址", PAGE_TITLE: "页面标题", SELECTION: "选中的文字" },
    compose: "生成提示词",
    copy: "复制提示词",
    change: "修改",
    mcp: "MCP 提示词",
    untrusted: "不受信任：来自其他程序",
    unanswered: "没有响应的提示词服务器",
    more: (count) => `还有 ${count} 个，继续输入以缩小范围。`,
  },
)
