import type { FunctionComponent } from "preact"
import { Skills } from "../skills/skills.js"
import type { IconName } from "../ui/icon.js"
import { lazy } from "../ui/lazy.js"
import { route } from "./route.js"

const place = <Section extends string>(section: Section, icon: IconName, load: () => Promise<FunctionComponent>) => ({
  section,
  icon,
  Screen: lazy(load),
})

const home = { section: "skills", icon: "book", Screen: Skills } as const

/** The navigation, in groups. Only the first screen is in the first load. */
export const placeGroups = [
  [
    home,
    place("plugins", "plugin", async () => (await import("../plugins/plugins.js")).Plugins),
    place("presets", "preset", async () => (await import("../plugins/presets.js")).Presets),
    place("sites", "globe", async () => (await import("../sites/sites.js")).Sites),
    place("run", "play", async () => (await import("../run/run.js")).Run),
  ],
  [
    place("agents", "agent", async () => (await import("../agents/agents.js")).Agents),
    place("updates", "download", async () => (await import("../updates/updates.js")).Updates),
    place("sync", "sync", async () => (await import("../sync/sync.js")).Sync),
    place("review", "check", async () => (await import("../review/queue.js")).ReviewQueue),
  ],
  [
    place("history", "history", async () => (await import("../history/history.js")).History),
    place("threads", "thread", async () => (await import("../threads/threads.js")).Threads),
    place("usage", "chart", async () => (await import("../threads/usage.js")).Usage),
  ],
] as const

export const currentPlace = () => placeGroups.flat().find(({ section }) => section === route.value.section) ?? home
