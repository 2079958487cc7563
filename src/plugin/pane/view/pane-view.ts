import { isMinor } from "../../../projections/problems/severity.ts"
import { grouped } from "../../views/words.ts"
import type { PaneView, Screen } from "../reply.ts"
import type { Tab } from "../request.ts"
import type { PaneContext } from "./context.ts"
import { fixesScreen } from "./fixes.ts"
import { healthScreen, troubleLines } from "./health.ts"
import { openedScreen } from "./opened.ts"
import { problemsScreen } from "./problems.ts"
import { rulesScreen } from "./rules.ts"

const tabScreen = (context: PaneContext): Screen => {
  if (context.health) return healthScreen(context, context.health)
  if (context.rules) return rulesScreen(context, context.rules)
  return context.place.tab === "fixes" ? fixesScreen(context) : problemsScreen(context)
}

/** The pane where the user is in it, as a pure function of what was read. */
export const paneView = (context: PaneContext): PaneView => {
  const { opened } = context.place
  const problems = context.problems.filter((problem) => !isMinor(problem)).length
  const waiting = context.waitingFixes
  const tab = (key: Tab, hotkey: string, name: string, badge: string | false): PaneView["tabs"][number] => ({
    key,
    hotkey,
    label: badge ? `${name} ${badge}` : name,
    go: { tab: key, opened: null, page: 0, listing: "open" },
  })
  return {
    tabs: [
      tab("problems", "1", "Problems", problems > 0 && `(${grouped(problems)})`),
      tab("fixes", "2", "Fixes", waiting > 0 && `(${grouped(waiting)})`),
      tab("health", "3", "Health", troubleLines(context).length > 0 && "(!)"),
      // It has no count, which every other tab would have to wait for.
      tab("rules", "4", "Rules", false),
    ],
    screens: opened ? {} : { [context.place.tab]: tabScreen(context) },
    opened: opened && openedScreen(context, opened),
  }
}
