import { counted, translated } from "../text/translated.js"

export const words = translated(
  {
    title: "Site instructions",
    about: "Added to the model’s prompt on the pages that match.",
    add: "Add instruction",
    editing: "Site instruction",
    none: "No site instructions yet",
    noneHint: "Tell the model what to know or avoid on a site, such as “Never merge without asking” on github.com.",
    pattern: "Pattern",
    patternHint: "example.com is that host, *.example.com adds its subdomains, and a port or path narrows it.",
    prompt: "Instruction",
    replaces: (pattern: string) => `Your instruction for ${pattern} matches the same pages. Saving replaces it.`,
    taken: (pattern: string) => `You have an instruction for ${pattern} already. Choose another pattern.`,
    originalApplies: (plugin: string) =>
      `The original still applies while the plugin ${plugin} is on, so a model gets both texts where both match.`,
    colon: "A colon in a path begins a parameter, which matches any text.",
    literalColon: "Match a real colon",
    try: "Try a URL",
    tryHint: "See the prompt that a model gets on that page.",
    emptyPrompt: "Nothing is added to the prompt on this page.",
    size: (listed: number, omitted: number) =>
      `${counted(listed, "skill")}${omitted ? `, ${omitted} left to search` : ""}`,
  },
  {
    title: "站点指令",
    about: "在匹配的页面上，这些内容会加入模型的提示词。",
    add: "添加指令",
    editing: "站点指令",
    none: "还没有站点指令",
    noneHint: "告诉模型在某个网站上要了解或避免什么，例如在 github.com 上“未经确认不要合并”。",
    pattern: "匹配模式",
    patternHint: "example.com 只匹配该主机，*.example.com 还包括其子域名，加上端口或路径可缩小范围。",
    prompt: "指令",
    replaces: (pattern) => `${pattern} 的指令匹配相同的页面，保存后将被替换。`,
    taken: (pattern) => `你已有 ${pattern} 的指令，请换一个匹配模式。`,
    originalApplies: (plugin) =>
      `只要插件 ${plugin} 处于启用状态，原指令就仍然生效；两者都匹配时，模型会同时收到两段文字。`,
    colon: "路径中的冒号表示参数，会匹配任意文字。",
    literalColon: "按普通冒号匹配",
    try: "试一个网址",
    tryHint: "查看模型在该页面上得到的提示词。",
    emptyPrompt: "在此页面上不会向提示词添加任何内容。",
    size: (listed, omitted) => `${listed} 个技能${omitted ? `，另有 ${omitted} 个可通过搜索找到` : ""}`,
  },
)
