import { useMemo } from "preact/hooks"
import { sitesMatcher } from "../../../core/catalog/site/instructions.js"
import { renderSiteInstructions } from "../../../core/conversation/index/skill-index.js"
import { useQuery } from "../../web/backend/query.js"
import { CopyButton } from "../../web/ui/button.js"
import { focusable } from "../../web/ui/plain.js"
import { words } from "./text.js"

/** The instructions that a model would be given at this address. */
export const useInstructionsAt = (url: URL | undefined) => {
  const { data: sites } = useQuery("siteList", {})
  const at = useMemo(() => sitesMatcher(sites ?? []), [sites])
  return url ? at(url) : []
}

export const SiteInstructions = ({ url }: { url: URL }) => {
  const sites = useInstructionsAt(url)
  if (sites.length === 0) return null
  return (
    <section class="stack tight" aria-label={words().instructions}>
      <div class="row">
        <h2 class="grow">{words().instructions}</h2>
        <CopyButton text={renderSiteInstructions(sites)} />
      </div>
      <ul class="card rows">
        {sites.map(({ id, pattern, plugin, prompt }) => (
          <li key={id}>
            <div class="row">
              <code class="muted clip grow">{pattern}</code>
              {plugin && <span class="badge">{plugin}</span>}
            </div>
            <p class="excerpt" {...focusable}>
              {prompt}
            </p>
          </li>
        ))}
      </ul>
    </section>
  )
}
