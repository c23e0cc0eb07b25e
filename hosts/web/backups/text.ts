import { translated } from "../text/translated.js"

const steps = new Map([
  ["Sending the backup", "正在上传备份"],
  ["Checking the backup", "正在检查备份"],
])

export const words = translated(
  {
    backup: "Download a backup",
    saving: (size: string) => `Backing up: ${size} so far`,
    saved: (size: string) => `The backup has ${size}`,
    restore: "Restore a backup",
    step: (label: string) => label,
    restored: "The backup is restored",
    replaces: (file: string) =>
      `This library has a history of its own. Replacing it with ${file} erases its skills and that history for good. Download a backup first if you may want them.`,
    serverInUse:
      "This server’s library has a history of its own, so nothing was restored. Start the server on a new library, and restore there.",
    replace: "Replace the library",
    empty: "Empty the library",
    erases:
      "This erases every skill and all history in this browser, and cannot be undone. Download a backup first if you may want them.",
    erase: "Erase everything",
    emptied: "The library is empty",
    kept: "The browser has agreed to keep it when disk space runs low.",
    notKept: "The browser may also erase it when disk space runs low.",
  },
  {
    backup: "下载备份",
    saving: (size) => `正在备份：已完成 ${size}`,
    saved: (size) => `备份大小为 ${size}`,
    restore: "从备份恢复",
    step: (label) => steps.get(label) ?? "正在恢复",
    restored: "已从备份恢复",
    replaces: (file) =>
      `此技能库已有自己的历史。用 ${file} 替换会永久删除现有的技能和历史。如果以后还可能需要，请先下载备份。`,
    serverInUse: "此服务器的技能库已有自己的历史，因此没有恢复任何内容。请用新的技能库启动服务器，再进行恢复。",
    replace: "替换技能库",
    empty: "清空技能库",
    erases: "这会删除此浏览器中的全部技能和历史，且无法撤销。如果以后还可能需要，请先下载备份。",
    erase: "全部删除",
    emptied: "技能库已清空",
    kept: "浏览器已同意在磁盘空间不足时保留它。",
    notKept: "磁盘空间不足时，浏览器也可能将其删除。",
  },
)
