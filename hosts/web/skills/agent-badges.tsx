import { useQuery } from "../backend/query.js"
import { href } from "../shell/route.js"
import { words } from "./text.js"

/** The agents on this computer that a skill is linked for. */
export const AgentBadges = ({ name }: { name: string }) => {
  const skills = useQuery("links", {}).data?.linkable.flatMap((one) => (one.kind === "skill" ? [one] : one.parts))
  const agents = skills?.find((skill) => skill.name === name)?.agents ?? []
  return (
    agents.length > 0 && (
      <a class="badge accent" href={href(["agents"], { name })}>
        {words().linkedFor(agents.join(", "))}
      </a>
    )
  )
}
