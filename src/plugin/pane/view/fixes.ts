import type { Fix } from "../../../projections/fixes/fix.ts"
import { describeBacktest, describeOutcome, FIX_STATUSES, FIX_TYPES } from "../../views/fix.ts"
import { describeRepeats } from "../../views/repeats.ts"
import type { Button, Card, Line, Screen } from "../reply.ts"
import { heading, joined, line, spaced } from "./blocks.ts"
import { paged, projectName, scopeButtons, scopeName } from "./lists.ts"
import type { Scene } from "./scene.ts"

const STATUSES = Object.keys(FIX_STATUSES)

const lastLine = ({ query }: Scene, fix: Fix): Line => {
  const { type, origin, project, outcome } = fix
  const elsewhere = project !== query.current && `In ${projectName(project)}`
  if (outcome.status !== "waiting") {
    const tone = outcome.verdict === "fewer" ? "good" : outcome.verdict === "still_happening" ? "bad" : "dim"
    return line(joined(elsewhere, describeOutcome(outcome)), tone, { maxLines: 4 })
  }
  const name = origin === "kind" ? "General rule" : type === "stop_hook" ? "Stop hook, to copy" : FIX_TYPES[type]
  const about = joined(name, elsewhere, origin === "other_project" && "From another project")
  return fix.times > 1 ? line(about, "dim", { mark: describeRepeats(fix) }) : line(joined("Once", about), "dim")
}

const fixCard = (scene: Scene, fix: Fix): Card => {
  const { id, type, title, text, backtest, canApply, outcome } = fix
  return {
    type: "card",
    key: `fix ${id}`,
    go: { opened: { type: "fix", id } },
    pick: canApply ? id : outcome.status === "waiting" ? null : undefined,
    lines: [
      line(type === "rule" || type === "scoped_rule" ? text : title, "bold", { maxLines: 4 }),
      ...(backtest && outcome.status === "waiting" ? [line(describeBacktest(backtest), "plain", { maxLines: 3 })] : []),
      lastLine(scene, fix),
    ],
  }
}

export const fixesScreen = (scene: Scene): Screen => {
  const { fixes, place } = scene
  const rank = ({ outcome }: Fix): number => STATUSES.indexOf(outcome.status)
  const all = fixes.all.toSorted((a, b) => rank(a) - rank(b))
  const { items, page, range, buttons } = paged(all, place.tab === "fixes" ? place.page : 0)
  const applicable = all.filter(({ canApply }) => canApply)
  const ticked = applicable.filter(({ id }) => place.picked.includes(id)).length
  const apply: Button = {
    ...{ key: "apply", label: ticked > 0 ? `Apply ${ticked} ticked` : "Apply ticked", hotkey: "a" },
    action: { _tag: "ApplyPicked" },
  }
  return {
    id: `fixes ${scene.project} ${page}`,
    body: spaced([
      [line(joined(scopeName(scene), range, applicable.length > 0 && "Space ticks, Enter opens"), "dim")],
      all.length === 0 ? [line("No fixes.", "bold"), line("One is offered when a finding calls for it.")] : [],
      ...items.map((fix, index) => [
        ...(items[index - 1]?.outcome.status === fix.outcome.status ? [] : [heading(FIX_STATUSES[fix.outcome.status])]),
        fixCard(scene, fix),
      ]),
    ]),
    buttons: [...(applicable.length > 0 ? [apply] : []), ...scopeButtons(scene), ...buttons],
  }
}
