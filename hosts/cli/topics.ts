// What help lists, and in which order.

/** In the order that a new user needs them. */
export const DAILY: ReadonlyArray<readonly [command: string, summary: string]> = [
  ["init", "take in the skills that your agents have, and share them out"],
  ["find WORDS", "look for skills to add"],
  ["inspect SOURCE", "see what a skill can do, before you add it"],
  ["add SOURCE", "add skills or plugins from owner/repo, a URL or a folder"],
  ["link NAME", "put a skill in your agents' folders"],
  ["list", "list your skills, their agents and their last use"],
  ["search WORDS", "search your skills"],
  ["show NAME", "read a skill"],
  ["disable NAME", "switch a skill off; enable switches it on"],
  ["status", "see what was edited or lost in agents' folders"],
  ["adopt", "keep the edits made in those folders"],
  ["update", "take newer versions, merged with your edits"],
  ["sync [GIT_URL]", "keep one library on all your machines"],
  ["log", "see who changed or used what"],
  ["undo", "take back the last change"],
  ["serve", "open the library in a browser"],
]

const topic = (title: string, commands: string) => ({ title, commands: commands.split(" ") })

/** Every command is in one. No topic has a command's name. */
export const TOPICS = {
  library: topic(
    "Adding and keeping skills",
    "add find source inspect list search show edit copy enable disable remove set plugin preset export report",
  ),
  folders: topic("Agents' folders, and updates", "init link unlink status adopt install outdated update track agents"),
  sharing: topic("Other machines, and teams", "sync follow unfollow revoke where review serve token login logout"),
  authoring: topic("Writing and publishing skills", "new dev validate test publish"),
  models: topic(
    "What models are given, and use",
    "mcp hook stats thread index load suggest commands command site prompt-server",
  ),
  history: topic("History and backups", "log diff undo restore purge verify rebuild backup restore-backup"),
  runnable: topic("Skills that are programs", "runnables trust untrust invoke chain keygen pin-key"),
  setup: topic("Checks, completions and help", "doctor completion help"),
}

export const ALL_COMMANDS: ReadonlyArray<string> = Object.values(TOPICS).flatMap(({ commands }) => commands)
