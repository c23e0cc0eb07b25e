import { translated } from "../text/translated.js"

export const words = translated(
  {
    newSkill: "New skill",
    preview: "Preview",
    problems: "Problems",
    fine: "No problems",
    unsaved: "Unsaved",
    leaveTitle: "Leave without saving?",
    leaveText: "Your changes to this text will be lost.",
    discard: "Discard changes",
    stay: "Keep editing",
    text: (path: string) => `Text of ${path}`,
    line: (line: number) => `Line ${line}`,
  },
  {
    newSkill: "新建技能",
    preview: "预览",
    problems: "问题",
    fine: "没有问题",
    unsaved: "未保存",
    leaveTitle: "不保存就离开？",
    leaveText: "对此文本的修改将会丢失。",
    discard: "放弃修改",
    stay: "继续编辑",
    text: (path) => `${path} 的文本`,
    line: (line) => `第 ${line} 行`,
  },
)
