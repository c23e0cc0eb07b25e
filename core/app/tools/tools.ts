import { index } from "../../conversation/index/index-prompt.js"
import { oneLine } from "../../conversation/index/skill-index.js"
import { load } from "../../conversation/load/load.js"
import { readFile } from "../../conversation/load/read-file.js"
import { search } from "../../conversation/search/discover.js"
import { reasonFor } from "../../conversation/search/reason.js"
import { modelTool } from "./model-tool.js"

const name = "The skill's name, as the index gives it."
const url = "The URL of the page the user is on, if there is one. It brings in what applies to that site."
const thread =
  "The thread id that load_skill returned earlier in this conversation. Pass back exactly that id and never invent one; leave this out if you have none."

export const loadSkill = modelTool("load", load.input, {
  name: "load_skill",
  title: "Load a skill",
  description: "Get a skill's instructions and the list of its files. Load each skill once in a conversation.",
  offered: { name, thread, reload: "True to get the text again when it is no longer in your context." },
  text: (loaded, given) =>
    given.thread === undefined
      ? `Thread id: ${loaded.thread} (pass it as "thread" in later calls in this conversation)\n\n${loaded.text}`
      : loaded.text,
})

export const listSkills = modelTool("index", index.input, {
  name: "list_skills",
  alsoFor: ["list"],
  title: "List skills",
  description: "Get the index of skills, with any instructions for the current site. Then use load_skill.",
  offered: { url, thread },
  text: (listed) => listed.text || "No skills are available.",
})

export const searchSkills = modelTool("search", search.input, {
  name: "search_skills",
  alsoFor: ["list"],
  title: "Search skills",
  description: "Find skills for a task, best first, including those the index has no room for. Then use load_skill.",
  offered: { query: "The task, in a few plain words.", url },
  text: (found) =>
    found.map((skill) => `- ${skill.name}: ${oneLine(skill.description)} (${reasonFor(skill.matched)})`).join("\n") ||
    "No skill matches. Try other words, or go on without one.",
})

export const readSkillFile = modelTool("readFile", readFile.input, {
  name: "read_skill_file",
  title: "Read a skill's file",
  description: "Read a file that a skill lists or links to, or list one of its folders.",
  offered: { name, path: "As the skill writes it, such as references/guide.md or ../../CONNECTORS.md." },
  text: ({ path, size, encoding, content }) =>
    encoding === "utf-8" ? content : `${path} is not text. It has ${size} bytes.`,
})
