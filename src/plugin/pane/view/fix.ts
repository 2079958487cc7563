import type { Fix, FixSummary } from "../../../projections/fixes/fix.ts"
import { describeBacktest, describeOutcome, FIX_TYPES } from "../../views/fix.ts"
import { inert } from "../../views/plain.ts"
import { describeRepeats } from "../../views/repeats.ts"
import { day, grouped } from "../../views/words.ts"
import type { Block, Button, Screen } from "../reply.ts"
import { joined, line, section, spaced } from "./blocks.ts"
import { findingCard } from "./findings.ts"
import { BACK, projectName } from "./lists.ts"
import type { Scene } from "./scene.ts"

const FINDINGS_SHOWN = 10

const landing = ({ query }: Scene, { type, file, project, outcome }: FixSummary): string => {
  const where = project === query.current ? file : `${file} of ${projectName(project)}, not in this project`
  if (outcome.status === "in_effect" || outcome.status === "written") return FIX_TYPES[type]
  return type === "stop_hook"
    ? `A Stop hook, for you to check and paste into ${where}.`
    : `${FIX_TYPES[type]}, in ${where}`
}

/** The exact change, what to know about it, its backtest and how it has gone. */
export const fixBlocks = (scene: Scene, fix: FixSummary): ReadonlyArray<Block> => {
  const { type, title, text, entries, note, backtest, outcome } = fix
  const added = type === "stop_hook" ? [] : entries.length > 0 ? entries : [text]
  return [
    line(title, "bold"),
    ...added.map((each) => line(each, "good", { lead: "  " })),
    line(landing(scene, fix), "dim"),
    ...(note ? [line(note)] : []),
    ...(backtest ? [line(describeBacktest(backtest))] : []),
    ...(backtest?.examples ?? []).map(({ text, at }) =>
      line(joined(text, at && day(at)), "dim", { lead: "  - ", maxLines: 2 }),
    ),
    ...(outcome.status === "waiting" ? [] : [line(describeOutcome(outcome), "accent")]),
  ]
}

const isToCopy = (fix: FixSummary | undefined): fix is FixSummary =>
  fix?.type === "stop_hook" && fix.outcome.status !== "in_effect"

export const hookToCopy = (fix: FixSummary | undefined): ReadonlyArray<Block> =>
  section(
    "The Stop hook",
    (isToCopy(fix) ? fix.text.split("\n") : []).map((row) =>
      line(row, "plain", { lead: " ".repeat(row.search(/\S/) / 2) }),
    ),
  )

export const fixButtons = (fix: FixSummary | undefined): ReadonlyArray<Button> => {
  if (fix?.canApply) return [{ key: "apply", label: "Apply", hotkey: "a", action: { _tag: "Apply", fix: fix.id } }]
  return isToCopy(fix) ? [{ key: "copy", label: "Copy", hotkey: "c", copy: inert(fix.text) }] : []
}

export const fixScreen = (scene: Scene, fix: Fix): Screen => {
  const shown = new Set(fix.findings.slice(0, FINDINGS_SHOWN))
  const cards = scene.history.findings.filter(({ id }) => shown.has(id)).map((finding) => [findingCard(scene, finding)])
  const rest = fix.findings.length - shown.size
  return {
    id: `fix ${fix.id}`,
    from: `fix ${fix.id}`,
    body: spaced([
      fixBlocks(scene, fix),
      section(describeRepeats(fix), spaced([...cards, rest > 0 ? [line(`And ${grouped(rest)} earlier.`, "dim")] : []])),
      hookToCopy(fix),
    ]),
    buttons: [BACK, ...fixButtons(fix)],
  }
}
