import { type Code, codes, type Finding, isCode, worstFirst } from "../../../core/inspect/finding.js"
import { translated } from "../text/translated.js"

const inChinese: Readonly<Record<Code, string>> = {
  hook: "新增钩子",
  "shell-line": "新增会执行的命令行",
  "mcp-server": "新增 MCP 或语言服务器",
  "install-script": "新增安装脚本",
  "allowed-tools": "预先批准更多工具",
  script: "新增脚本",
  binary: "新增二进制文件",
  "download-and-run": "下载并运行代码",
  "remote-package": "运行软件源中的包",
  "encoded-payload": "新增经过编码的数据",
  "startup-write": "写入启动文件",
  "agent-settings-write": "写入智能体的设置",
  host: "访问新的主机",
  "credential-file": "读取凭据文件",
  "credential-variable": "从环境变量读取凭据",
  secret: "含有密钥",
  "hidden-text": "含有隐藏文本",
  concealment: "要求模型隐瞒信息",
  "instruction-override": "要求模型忽略原有指令",
  mention: "提到有风险的命令",
  "not-inspected": "含有无法检查的部分",
}

const words = translated(
  { severities: { low: "low", medium: "medium", high: "high" }, gain: (code: Code): string => codes[code][1] },
  { severities: { low: "低", medium: "中", high: "高" }, gain: (code) => inChinese[code] },
)

/** What a new version of one skill or plugin can do that the old could not, the worst first. */
export const Gains = ({ name, findings }: { name: string; findings: ReadonlyArray<Finding> }) => (
  <ul class="card rows" aria-label={name}>
    {worstFirst(findings).map(({ severity, code, path, line, message }) => (
      <li key={`${path}:${line} ${message}`} class="stack tight">
        <p>
          <span class={`badge ${severity === "low" ? "" : "warning"}`}>{words().severities[severity]}</span>{" "}
          <strong>{name}</strong> {isCode(code) ? words().gain(code) : code}
        </p>
        <p class="muted small">
          <code>{`${path}:${line}`}</code> <span lang="en">{message}</span>
        </p>
      </li>
    ))}
  </ul>
)
