import type { ConversationLine } from "../../../projections/findings/conversation.ts"
import { underPreset } from "../../../projections/findings/presets.ts"
import { grouped } from "../../views/words.ts"
import type { PaneView, Screen } from "../reply.ts"
import type { Tab } from "../request.ts"
import { line } from "./blocks.ts"
import { findingScreen } from "./finding.ts"
import { findingsScreen } from "./findings.ts"
import { fixScreen } from "./fix.ts"
import { fixesScreen } from "./fixes.ts"
import { healthScreen, troubleLines } from "./health.ts"
import { BACK } from "./lists.ts"
import type { Scene } from "./scene.ts"

const GONE: Screen = { id: "gone", body: [line("This is no longer there.")], buttons: [BACK] }

const openedScreen = (scene: Scene, conversation: ReadonlyArray<ConversationLine>): Screen | null => {
  const { opened } = scene.place
  if (opened === null) return null
  if (opened.type === "fix") {
    const fix = scene.fixes.all.find(({ id }) => id === opened.id)
    return fix ? fixScreen(scene, fix) : GONE
  }
  const finding = scene.history.findings.find(({ id }) => id === opened.id)
  return finding ? findingScreen(scene, underPreset(finding, scene.query.preset) ?? finding, conversation) : GONE
}

/** The whole pane, as a pure function of the log and the user's place. `conversation` is the opened finding's. */
export const paneView = (scene: Scene, conversation: ReadonlyArray<ConversationLine>): PaneView => {
  const findings = scene.problems.reduce((sum, problem) => sum + problem.findings.length, 0)
  const waiting = scene.fixes.all.filter(({ outcome }) => outcome.status === "waiting").length
  const tab = (key: Tab, hotkey: string, name: string, badge: string | false): PaneView["tabs"][number] => ({
    ...{ key, hotkey, label: badge ? `${name} ${badge}` : name },
    go: { tab: key, opened: null, page: 0, showsAnswered: false },
  })
  return {
    tabs: [
      tab("findings", "1", "Findings", findings > 0 && `(${grouped(findings)})`),
      tab("fixes", "2", "Fixes", waiting > 0 && `(${grouped(waiting)})`),
      tab("health", "3", "Health", troubleLines(scene).length > 0 && "(!)"),
    ],
    screens: { findings: findingsScreen(scene), fixes: fixesScreen(scene), health: healthScreen(scene) },
    opened: openedScreen(scene, conversation),
  }
}
