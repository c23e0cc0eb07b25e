import { change } from "../backend/library.js"
import { Switch } from "../ui/switch.js"
import { common } from "../ui/text.js"

export const SkillSwitch = ({ name, on, disabled }: { name: string; on: boolean; disabled?: boolean }) => {
  const flip = (wanted: boolean) =>
    wanted ? change("enable", { name, requirePlugin: true }) : change("disable", { name })
  return <Switch label={common().enable(name)} on={on} disabled={disabled} onChange={flip} />
}
