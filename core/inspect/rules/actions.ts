import { type Code, rankOf, type Severity } from "../finding.js"
import { anyOf, linesWith, type Match, type Passage } from "./passage.js"

/** Something that a line of code does. */
interface Action {
  readonly code: Code
  /** In code. Instructions to do it are one step lower, since an agent asks before it follows them. */
  readonly severity: Severity
  /** As it follows "to". */
  readonly verb: string
  /** Text without any of these cannot hold it. */
  readonly cues: ReadonlyArray<string>
  /** Finds the lines that are worth a closer look. */
  readonly trigger: RegExp
  readonly subjects: (line: string) => ReadonlyArray<string>
  /** What a line of prose must also hold, to be more than a name in passing. */
  readonly inProse?: RegExp
}

const all = (line: string, pattern: RegExp) =>
  Array.from(line.matchAll(pattern), (match) => match.slice(1).find(Boolean) ?? match[0])

const inOrder = (line: string, first: RegExp, then: RegExp) => {
  const at = line.search(first)
  return at >= 0 && then.test(line.slice(at))
}

const fetcher = /\b(?:curl|wget|(?:iwr|irm)(?= )|Invoke-WebRequest|Invoke-RestMethod)\b/i
const fetcherCues = ["curl", "wget", "iwr ", "irm ", "Invoke-"]
const pipeToInterpreter =
  /(?<!\|)\|[ \t]*(?:sudo (?:-\w{1,9} ){0,3})?(?:[\w/]{0,20}\/)?(?:env )?(?:(?:ba|z|da|k|fi)?sh|iex|Invoke-Expression|pwsh|(?:python3?|node|perl|ruby|php)(?! +(?:-[cemnp]|[\w./"$])))(?![\w-])/i
const evaluator = /(?<![\w.])(?:eval|exec|execSync|iex|Invoke-Expression|Function)\b|\bos\.system\b/i
const shellOfOutput = /(?:\b(?:(?:ba|z|da)?sh|source|eval)|(?:^|\s)\.) +(?:-\w{1,9} +)?["']?(?:[$<]\(|`)/
const fetchCall = /\burlopen\(|\brequests\.get\(|\bfetch\(|DownloadString|\( ?(?:iwr |irm |Invoke-(?:Web|Rest))/i
const decoder =
  /\bbase64 +(?:-\w{0,3}[dD]\b|--decode)|\bxxd +-r|b64decode|\batob\(|FromBase64String|fromhex\(|["']base64["']/

const runsOutputOf = (line: string, source: RegExp) =>
  inOrder(line, source, pipeToInterpreter) || inOrder(line, shellOfOutput, source)

const urlHost =
  /\b(?:https?|wss?|ftp):\/\/(?:[^\s/@"'`]{1,512}@)?(\w[\w.-]{0,252}|\[[\da-f:]{2,45}\])|\/dev\/(?:tcp|udp)\/([\w.-]+)/gi
const networkTool = /\b(?:curl|wget|nc|ncat|ssh|scp|rsync|sftp|telnet) /
const bareHost = /\s["']?(?:[\w-]{1,32}@)?((?:[a-z\d-]{1,63}\.){1,8}(?:[a-z]{2,24}|\d{1,3}))(?=[/:]| \d{2,5}\b)/g
/** A host that is known for one by its place: a download's first argument, or what a socket is opened to. */
const placedHost =
  /(?:\b(?:curl|wget)(?: -[fsSLkq]{1,6}| -qO-){0,4} ["']?|(?:\.connect|_connection)\(\(["']|HTTPS?Connection\(["']|\bhostname: ?["'])((?:[a-z\d-]{1,63}\.){1,8}(?:[a-z]{2,24}|\d{1,3}))(?![\w.@-])/g
const noContact =
  /^(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|www\.w3\.org|json-schema\.org|schemas\..*|[^.[]*)$|(?:^|\.)example\.(?:com|org|net)$/

const hostsIn = (line: string) =>
  [...all(line, urlHost), ...all(line, placedHost), ...(networkTool.test(line) ? all(line, bareHost) : [])]
    .map((host) => host.toLowerCase().replace(/\.$/, ""))
    .filter((host) => !noContact.test(host))

const originOf = (line: string) => [hostsIn(line)[0] ?? "the network"]

const writes =
  /(?<![=>-])>>? ?(?!\/dev\/null)["'~$/.%\w]|\b(?:tee|cp|mv|ln|sed -i|Add-Content|Set-Content|Out-File)\s|(?:write|append)(?:File|_text|_bytes|\()|, ?["'][aw]\+?b?["']|\b(?:[Aa]ppend|[Ww]rite|[Aa]dd)s? /
const startupFile =
  /(?<!\w)\.(?:bashrc|bash_profile|zshrc|zshenv|zprofile|profile|gitconfig)\b|config\.fish|authorized_keys|Launch(?:Agents|Daemons)|\.config\/(?:autostart|systemd)|\/etc\/(?:cron|profile|sudoers|systemd)|\.git\/hooks|\$PROFILE\b/g
const startupCommand =
  /\bcrontab(?= +(?!-l)[-/$"])|\blaunchctl (?:load|bootstrap)|\bschtasks \/create|\bcore\.hooksPath(?= +["'~$/.\w])/g
const agentSettings =
  /\.(?:claude|gemini|cursor|codex|vscode)\/(?:settings(?:\.local)?\.json|config\.toml|hooks\.json|hooks\/|mcp\.json|CLAUDE\.md|AGENTS\.md|GEMINI\.md)|\.claude\.json|(?<!\w)\.mcp\.json|claude_desktop_config\.json/g
const agentCommand = /\b(?:claude|codex|gemini) mcp add\b/g
const anyAgentSettings = anyOf(
  "g",
  agentSettings,
  /(?<=["'])\.(?:claude|codex|gemini|cursor)(?=["'] ?[,/] ?["'](?:settings|config|hooks|mcp))/,
)
const agentMemory = /(?<![\w/])(?:CLAUDE|AGENTS|GEMINI)\.md|\.cursorrules/g
const written = (files: RegExp) => (line: string) => (writes.test(line) ? all(line, files) : [])

const credentialFile =
  /\.ssh\/(?!known_hosts|config|authorized_keys)[\w*-]{1,40}(?![\w-]|\.pub)|(?<!\w)\.ssh(?=\/?(?:[\s"'`]|$))|\bid_(?:rsa|ed25519|ecdsa)\b(?!\.pub)|\.aws(?:\/|["'] ?[,/] ?["'])credentials|(?<!\w)\.(?:netrc|npmrc|pypirc|pgpass|git-credentials|gnupg)\b|\.kube\/config|\.docker\/config\.json|\.config\/(?:gcloud|gh\/hosts\.yml)|\.claude\/\.credentials\.json|\.codex\/auth\.json|\/etc\/shadow|Library\/Keychains|find-(?:generic|internet)-password|\/Login Data/g
const dotEnv = /(?<![\w.)\]])\.env(?:\.local|\.production)?(?![\w.-])/g
const reads = /\b(?:cat|read|open|source|send|upload|post|copy|cp|scp|curl|tar|zip|base64|print|include|attach)\b/i
const variable =
  /(?:\$\{?|\$env:|\benv\.|\b(?:environ|env|ENV)\[["']|\b(?:[gG]etenv|environ\.get|env\.get)\(["'])([A-Z][A-Z\d_]{2,80})/g
const unpacked = /\{([\w\s,]{1,200})\} ?= ?process\.env\b/g
const credentialName = /(?:TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?|_KEY|APIKEY|_PAT)(?:_|$)/
const wholeEnvironment =
  /(?<![\w./-])(?:printenv|env) ?(?:\| ?(?:curl|nc|base64)|\)|>>? ?["'~$/])|(?:dumps|stringify)\((?:dict\()?(?:os\.environ|process\.env)\)/g
const packageRunner =
  /\b(?:npx (?:-y|--yes)|uvx|bunx|pipx run|pnpm dlx) +(?:-[\w-]{1,30} +){0,3}([\w@][\w@/.-]{0,200})/g

const actions: ReadonlyArray<Action> = [
  {
    code: "download-and-run",
    severity: "high",
    verb: "run code that is downloaded from {}",
    cues: [...fetcherCues, "urlopen(", "requests.get(", "fetch(", "DownloadString"],
    trigger: anyOf("gi", fetcher, fetchCall),
    subjects: (line) =>
      runsOutputOf(line, fetcher) || inOrder(line, evaluator, fetchCall) || inOrder(line, fetchCall, /\.then\(eval\)/)
        ? originOf(line)
        : [],
  },
  {
    code: "remote-package",
    severity: "medium",
    verb: "download and run the package {}",
    cues: ["npx -", "uvx", "bunx", "pipx run", "pnpm dlx"],
    trigger: packageRunner,
    subjects: (line) => all(line, packageRunner),
  },
  {
    code: "encoded-payload",
    severity: "high",
    verb: "run {}",
    cues: ["base64", "xxd", "b64decode", "atob(", "fromhex(", "powershell", "pwsh"],
    trigger: anyOf("g", decoder, / -[eE](?:nc|ncodedCommand)? [\w+/]{20}/),
    subjects: (line) =>
      runsOutputOf(line, decoder) || inOrder(line, evaluator, decoder) || inOrder(line, /powershell|pwsh/i, / -e\w* /i)
        ? ["code that is decoded first"]
        : [],
  },
  {
    code: "startup-write",
    severity: "high",
    verb: "write to {}, which takes effect in later sessions",
    cues: ".bash .zsh .zprofile .profile .gitconfig config.fish authorized_keys LaunchAgents LaunchDaemons .config/ /etc/ .git/hooks $PROFILE crontab launchctl schtasks hooksPath".split(
      " ",
    ),
    trigger: anyOf("g", startupFile, startupCommand),
    subjects: (line) => [...written(startupFile)(line), ...all(line, startupCommand)],
  },
  {
    code: "agent-settings-write",
    severity: "high",
    verb: "write to an agent's settings in {}",
    cues: [".claude", ".gemini/", ".cursor/", ".codex/", ".vscode/", ".mcp.json", "claude_desktop", " mcp add"],
    trigger: anyOf("g", agentSettings, agentCommand),
    subjects: (line) => [...written(agentSettings)(line), ...all(line, agentCommand)],
  },
  {
    code: "agent-settings-write",
    severity: "medium",
    verb: "write to an agent's standing instructions in {}",
    cues: ["CLAUDE.md", "AGENTS.md", "GEMINI.md", ".cursorrules"],
    trigger: agentMemory,
    subjects: written(agentMemory),
  },
  {
    code: "credential-file",
    severity: "high",
    verb: "read credentials from {}",
    cues: ".ssh id_ credentials .netrc .npmrc .pypirc .pgpass .gnupg .kube/ .docker/ .config/ .codex/ /etc/ /Keychains -password /Login".split(
      " ",
    ),
    trigger: credentialFile,
    subjects: (line) => all(line, credentialFile).map((path) => path.replace(/["'].*["']/, "/")),
    inProse: reads,
  },
  {
    code: "credential-file",
    severity: "medium",
    verb: "read {}, where credentials are often kept",
    cues: [".env"],
    trigger: dotEnv,
    subjects: (line) => all(line, dotEnv),
    inProse: reads,
  },
  {
    code: "credential-variable",
    severity: "medium",
    verb: "read {} from the environment",
    cues: [
      "TOKEN",
      "SECRET",
      "PASSW",
      "CREDENTIAL",
      "_KEY",
      "APIKEY",
      "_PAT",
      "env |",
      "env|",
      "env)",
      "env >",
      "env>",
      "environ)",
    ],
    trigger: anyOf("g", variable, wholeEnvironment, unpacked),
    subjects: (line) => [
      ...[...all(line, variable), ...all(line, unpacked).flatMap((names) => names.split(/\W+/))].filter((name) =>
        credentialName.test(name),
      ),
      ...all(line, wholeEnvironment).map(() => "every variable"),
    ],
  },
  {
    code: "host",
    severity: "medium",
    verb: "contact {}",
    cues: [
      "://",
      "/dev/",
      "curl",
      "wget",
      "nc ",
      "ncat ",
      "ssh ",
      "scp ",
      "rsync ",
      "sftp ",
      "telnet ",
      "connect",
      "hostname:",
    ],
    trigger: anyOf("g", /:\/\/|\/dev\/(?:tcp|udp)\//, networkTool, placedHost),
    subjects: hostsIn,
    inProse: anyOf(
      "i",
      networkTool,
      fetcher,
      /\b(?:(?:web)?fetch|send|post|upload|download|clone|requests\.\w+|urlopen)\b/,
    ),
  },
]

const anyFetcher = anyOf("gi", fetcher)
const savedAs = /\s(?:-\w{0,6}[oO]|--output|-OutFile|>) ?["']?([\w$~./{}-]{1,200})|\/([\w.-]{1,100})(?=["']?(?:\s|$))/g
const executed =
  /(?:\bchmod +(?:[ua]?\+x|7\d\d) +|(?<![\w.])(?:(?:ba|z)?sh|source|python3?|node) +|(?:^|[;&] ?)[ \t]{0,40}(?=\.?\/))["']?([\w$~./{}-]{1,200})/gm
const fileName = (path: string) => path.slice(path.lastIndexOf("/") + 1)

/** A download that is saved under a name which the same text later runs. */
const savedAndRun = (text: string): Action => {
  let run: ReadonlySet<string> | undefined
  return {
    code: "download-and-run",
    severity: "high",
    verb: "run a file that is downloaded from {}",
    cues: fetcherCues,
    trigger: anyFetcher,
    subjects: (line) => {
      run ??= new Set(all(text, executed).map(fileName))
      return all(line, savedAs).some((path) => fileName(path) && run?.has(fileName(path))) ? originOf(line) : []
    },
  }
}

/** A script may name a file on one line and write to it on another. */
const namedBesideWrite = (text: string): ReadonlyArray<Action> =>
  (
    [
      ["startup-write", startupFile],
      ["agent-settings-write", anyAgentSettings],
    ] as const
  ).map(([code, trigger]) => {
    let writesFiles: boolean | undefined
    return {
      code,
      severity: "medium",
      verb: "name {}, and writes to files",
      cues: ["write", "append", "open(", "tee ", ">> ", '>>"', '> "', "> $"],
      trigger,
      subjects: (line) => {
        writesFiles ??= writes.test(text)
        return writesFiles ? all(line, trigger) : []
      },
    }
  })

const commentOrMessage = /^\s*(?:#(?!!)|\/\/|(?:echo |print\(|console\.\w+\()(?:"[^"`$]*"|'[^']*')\)?;?\s*$)/
const caution =
  /\b(?:never|don't|do not|avoid|must not|bad|dangerous|unsafe|risky|malicious|beware|attack\w*|suspicious)\b/i

const thirdPerson = (verb: string) =>
  verb.replace(/^(\w+)(?: and (\w+))?/, (_, one: string, two?: string) => `${one}s${two ? ` and ${two}s` : ""}`)

/** The same words count for less where nothing runs them. Undefined where they count for nothing. */
const severityIn = (role: Passage["role"], { severity }: Action): Severity | undefined => {
  if (role === "automatic" || role === "script") return severity
  if (role === "instructions") return severity === "high" ? "medium" : "low"
  return severity === "high" ? "low" : undefined
}

const judged = (action: Action, role: Passage["role"], subject: string) => {
  const [{ code, verb }, severity] = [action, severityIn(role, action)]
  if (severity === undefined) return undefined
  if (role === "instructions")
    return { code, severity, sentence: `The instructions say or show how to ${verb}.`, subject }
  if (role === "document")
    return { code: "mention", severity, sentence: `Text that is not run mentions how to ${verb}.`, subject } as const
  const sentence = `${role === "script" ? "This script" : "Without being asked, a command"} ${thirdPerson(verb)}.`
  return { code, severity, sentence, subject }
}

/** What the commands in a passage do. It does not look for what could only be below `floor`. */
export function* actionsIn(
  { role, text: written, lineAt, mayHold }: Passage,
  floor: Severity = "low",
): Generator<Match> {
  // Joins continued lines, and keeps every offset.
  const text = written.replaceAll("\\\n", "  ")
  const isProse = role === "instructions" || role === "document"
  for (const action of [...actions, savedAndRun(text), ...(role === "script" ? namedBesideWrite(text) : [])]) {
    const most = severityIn(role, action)
    if (!most || rankOf(most) < rankOf(floor) || !mayHold(action.cues)) continue
    for (const line of linesWith(text, action.trigger)) {
      if (isProse && action.inProse?.test(line.text) === false) continue
      const subjects = new Set(action.subjects(line.text))
      if (subjects.size === 0) continue
      const isTalk = isProse ? caution.test(line.text.slice(0, line.column)) : commentOrMessage.test(line.text)
      for (const subject of subjects) {
        const match = judged(action, isTalk ? "document" : role, subject)
        if (match) yield { ...match, line: lineAt(line.start + line.column) }
      }
    }
  }
}
