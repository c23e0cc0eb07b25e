/** The text that a new skill starts from. JSON strings are valid YAML, so any description stays one value. */
export const template = (name: string, description = "Say what this skill does, and when to use it."): string =>
  [
    "---",
    `name: ${/^[a-z][a-z0-9-]{5,}$/.test(name) ? name : JSON.stringify(name)}`,
    `description: ${/^\p{L}[\p{L}\p{N} ,.'-]{5,}$/u.test(description) ? description : JSON.stringify(description)}`,
    "---",
    "",
    `# ${name}`,
    "",
    "Write the steps to follow here.",
    "",
  ].join("\n")
