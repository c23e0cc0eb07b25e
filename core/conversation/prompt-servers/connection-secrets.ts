import { type Connection, ENVIRONMENT_REFERENCE } from "./prompt-client.js"

const SECRET_NAME = /(token|secret|key|password|passwd|credentials?|authorization|auth|cookie|[_-]pat)$/i
const URL_PASSWORD = /:\/\/[^/@:\s]*:([^/@\s]+)@/

type Setting = readonly [name: string, value: string]

const queryOf = (url: string): ReadonlyArray<Setting> => [...new URLSearchParams(/\?([^#]*)/.exec(url)?.[1])]

/** An option with its value, joined or apart, `TOKEN=x` and `Authorization: x`. */
const optionsOf = (args: ReadonlyArray<string>) =>
  args.map((arg, at): Setting => {
    const [, name, value] = /^([\w-]+)(?:=|:(?!\/\/)\s*)(.*)$/s.exec(arg) ?? []
    if (name !== undefined && value !== undefined) return [name, value]
    const before = args[at - 1] ?? ""
    return [before.startsWith("-") && !arg.startsWith("-") ? before : `argument ${at + 1}`, arg]
  })

const isLiteral = (value: string | undefined) => Boolean(value) && value?.search(ENVIRONMENT_REFERENCE) === -1

/**
 * The names of the settings that seem to hold a literal secret. The ledger forgets nothing and travels in backups, so a
 * secret stays in the environment and only its name is stored.
 */
export const literalSecrets = (connection: Connection): ReadonlyArray<string> => {
  const settings: ReadonlyArray<Setting> =
    connection.transport === "stdio"
      ? [...Object.entries(connection.env), ...optionsOf(connection.args)]
      : [...Object.entries(connection.headers), ["the URL", connection.url]]
  return settings
    .flatMap((setting) => [setting, ...queryOf(setting[1])])
    .filter(([name, value]) => (SECRET_NAME.test(name) && isLiteral(value)) || isLiteral(URL_PASSWORD.exec(value)?.[1]))
    .map(([name]) => name)
}
