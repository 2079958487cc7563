// The pane's first screen.
import { isNewSince } from "../../../projections/problems/last-looks.ts"
import { isMinor } from "../../../projections/problems/severity.ts"
import type { OutlinedProblem } from "../../../projections/queries/outline.ts"
import type { ProblemRow } from "../../../projections/queries/problem-view.ts"
import { describeRebuilds } from "../../views/coverage.ts"
import {
  countProblems,
  describeCost,
  describeItsFix,
  describeMended,
  describeProblemCount,
  describeRecurrence,
  describeWhere,
} from "../../views/problem.ts"
import { counted, grouped, joined } from "../../views/words.ts"
import type { Block, Card, Screen } from "../reply.ts"
import type { Place } from "../request.ts"
import { answeredScreen } from "./answered.ts"
import { line, spaced } from "./blocks.ts"
import { catchUpBlocks } from "./catch-up.ts"
import type { PaneContext } from "./context.ts"
import { firstRun, noProblems } from "./empty.ts"
import { troubleLines } from "./health.ts"
import { APPLY, listingButton, paged, presetButtons, scopeButtons, scopeName, scopeNote } from "./lists.ts"
import { newMark, openProblem } from "./problem.ts"

const PROBLEMS_IN_VIEW = 12

const problemCard = (context: PaneContext, outlined: OutlinedProblem, problem: ProblemRow): Card => {
  const { id, title, project, finds, fix, cost, isQuietSinceFix } = problem
  const projects = context.project === undefined ? outlined.finds.map((each) => each.project) : undefined
  return {
    type: "card",
    key: `problem ${id}`,
    go: { opened: openProblem(outlined) },
    apply: { action: { _tag: "Apply", fix: fix?.id } },
    lines: [
      line(title, isQuietSinceFix || isMinor(problem) ? "plain" : "bold", {
        mark: newMark(context, finds),
        aside: describeRecurrence(problem),
        maxLines: 3,
      }),
      line(describeItsFix(problem), isQuietSinceFix ? "good" : fix ? "plain" : "dim", {
        lead: "  ",
        aside: joined(describeCost(cost), projects && describeWhere({ project, projects })),
        maxLines: 2,
      }),
    ],
  }
}

const mendedCards = ({ mended }: PaneContext): ReadonlyArray<Card> => {
  const summary = describeMended(mended)
  if (summary === undefined) return []
  return [{ type: "card", key: "mended", go: { opened: { type: "mended" } }, lines: [line(summary, "dim")] }]
}

const rebuildLines = ({ findings, project }: PaneContext): ReadonlyArray<Block> => {
  const rebuilds = findings.rebuildTotals(project)
  return rebuilds.times > 0 ? [line(describeRebuilds(rebuilds), "dim")] : []
}

export const problemsScreen = (context: PaneContext): Screen => {
  const { problems, answered, beyondPreset, place, lastLooks } = context
  const sessions = context.projects.sessionsIn(context.project).read
  if (sessions === 0) return { id: "first run", body: spaced([firstRun(context), troubleLines(context)]), buttons: [] }
  if (place.listing === "answered" && answered > 0) return answeredScreen(context)

  const fresh = problems.filter(({ finds }) => finds.some((find) => isNewSince(lastLooks, find)))
  const listing: Place["listing"] = place.listing === "new" && fresh.length > 0 ? "new" : "open"
  const { items, page, range, buttons } = paged(listing === "new" ? fresh : problems, place.page)
  const rows = items.flatMap((outlined) => {
    const row = context.rowOf(outlined)
    return row ? [{ outlined, row }] : []
  })
  const tally =
    problems.length > 0 ? describeProblemCount(countProblems(problems), sessions) : counted(sessions, "session")
  const news = joined(
    fresh.length > 0 && `${grouped(fresh.length)} new since you last looked`,
    beyondPreset > 0 && `${counted(beyondPreset, "more finding")} of other kinds`,
  )
  const listingButtons = [
    ...(listing === "new" ? [listingButton("open", "New and old", "n")] : []),
    ...(listing === "open" && fresh.length > 0 ? [listingButton("new", "Only new", "n")] : []),
    ...(answered > 0 ? [listingButton("answered", "Answered", "x")] : []),
  ]
  return {
    id: `problems ${context.project} ${context.preset} ${listing} ${page}`,
    cardsInView: PROBLEMS_IN_VIEW,
    body: spaced([
      [
        line(joined(scopeName(context), tally, range), "dim"),
        ...(news ? [line(news, "dim")] : []),
        ...scopeNote(context),
        ...troubleLines(context),
        ...catchUpBlocks(context),
      ],
      problems.length === 0 ? noProblems(context) : [],
      ...rows.map(({ outlined, row }) => [problemCard(context, outlined, row)]),
      mendedCards(context),
      rebuildLines(context),
    ]),
    buttons: [
      ...(rows.some(({ row }) => row.fix) ? [APPLY] : []),
      ...scopeButtons(context),
      ...presetButtons(context),
      ...listingButtons,
      ...buttons,
    ],
  }
}
