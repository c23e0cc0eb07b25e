import type { LogEntry } from "../../../core/history/log/log.js"
import { counted, translated } from "../text/translated.js"

const actions = new Map(
  Object.entries({
    ChangeUndone: "撤销了一项更改",
    LinkChanged: "更新了智能体文件夹",
    PinChanged: "更新了项目锁定",
    PluginInstalled: "安装了插件",
    PluginRestored: "恢复了插件",
    PluginUninstalled: "卸载了插件",
    PluginUpgraded: "升级了插件",
    ChangeProposed: "提议了更改",
    ProposalApproved: "批准了提案",
    ProposalRejected: "驳回了提案",
    PresetCreated: "创建了预设",
    PresetEdited: "编辑了预设",
    PresetRemoved: "移除了预设",
    PromptServerAdded: "添加了提示词服务器",
    PromptServerRemoved: "移除了提示词服务器",
    AddedToSet: "向集合中添加了",
    RemovedFromSet: "从集合中移除了",
    SiteInstructionAdded: "添加了站点指令",
    SiteInstructionEdited: "编辑了站点指令",
    SiteInstructionRemoved: "移除了站点指令",
    SkillCreated: "创建了",
    SkillEdited: "编辑了",
    SkillImported: "导入了",
    SkillPurged: "彻底清除了",
    SkillRemoved: "移除了",
    SkillRenamedOnConflict: "因名称冲突改名为",
    SkillRestored: "恢复了",
    SkillReverted: "还原了早期版本的",
    SkillTrusted: "信任了",
    SkillUntrusted: "取消信任了",
  }),
)

type Step = Pick<LogEntry, "type" | "summary" | "names" | "data">

/** The log describes itself in English, which is the fallback for an event that has no wording here. */
const inChinese = ({ type, summary, names, data }: Step) => {
  const fields = new Map(Object.entries(data ?? {}))
  const action = type.endsWith("Toggled") ? (fields.get("enabled") ? "启用了" : "停用了") : actions.get(type)
  return action ? `${action} ${names[0] ?? fields.get("pattern") ?? ""}` : summary
}

type Extent = NonNullable<LogEntry["extent"]>

/** The plugins and skills of a change, or for a change to neither, its events. */
const partsOf = ({ events, skills, plugins }: Extent) => {
  const parts = [["plugin", plugins] as const, ["skill", skills] as const].filter(([, count]) => count > 0)
  return parts.length > 0 ? parts : [["event", events] as const]
}

const nouns = { plugin: "个插件", skill: "个技能", event: "个事件" }

export const words = translated(
  {
    title: "History",
    about: "Every change to the library. Undoing one adds its opposite, so nothing is ever lost.",
    none: "Nothing has happened yet",
    noneHint: "Imports, edits and switches appear here, each with its diff and a way back.",
    everything: "Show everything",
    details: "Details",
    libraryBefore: "Library before",
    noDiff: "No text changed.",
    wasUndone: "Undone",
    final: "Cannot be undone",
    statuses: { added: "added", removed: "removed", changed: "changed" },
    past: "The library as it was",
    position: "Position",
    time: "Time",
    emptyThen: "The library was empty",
    emptyThenHint: "Move to a later position.",
    since: { removed: "Removed since", changed: "Changed since" },
    restore: "Restore",
    pluginHistory: "Plugin’s history",
    withPlugin: (plugin: string) =>
      `It changes only with the plugin ${plugin}. Undo that plugin’s upgrade or removal to get it back.`,
    describe: ({ summary }: Step) => summary.charAt(0).toUpperCase() + summary.slice(1),
    by: (who: string, host: string) => `${who} through ${host}`,
    more: (count: number) => `and ${count.toLocaleString("en")} more`,
    extent: (extent: Extent) =>
      `The whole change: ${partsOf(extent)
        .map(([noun, count]) => counted(count, noun))
        .join(" and ")}`,
    omitted: (count: number) => `${counted(count, "more skill")} changed too.`,
    restored: (name: string) => `Restored ${name}`,
  },
  {
    title: "历史",
    about: "技能库的每一次更改。撤销会追加一条相反的更改，因此任何内容都不会丢失。",
    none: "还没有任何记录",
    noneHint: "导入、编辑和启停都会显示在这里，可以查看差异，也可以撤销。",
    everything: "显示全部",
    details: "详情",
    libraryBefore: "更改前的技能库",
    noDiff: "文本没有变化。",
    wasUndone: "已撤销",
    final: "无法撤销",
    statuses: { added: "新增", removed: "删除", changed: "修改" },
    past: "当时的技能库",
    position: "位置",
    time: "时间",
    emptyThen: "当时技能库是空的",
    emptyThenHint: "请移动到更晚的位置。",
    since: { removed: "此后已移除", changed: "此后有改动" },
    restore: "还原",
    pluginHistory: "插件历史",
    withPlugin: (plugin) => `它只随插件 ${plugin} 一起变化。撤销该插件的升级或卸载即可找回。`,
    describe: inChinese,
    by: (who, host) => `${who}，通过 ${host}`,
    more: (count) => `另有 ${count} 项`,
    extent: (extent) =>
      `整项更改涉及 ${partsOf(extent)
        .map(([noun, count]) => `${count} ${nouns[noun]}`)
        .join("和 ")}`,
    omitted: (count) => `另有 ${count} 个技能也有改动。`,
    restored: (name) => `已还原 ${name}`,
  },
)
