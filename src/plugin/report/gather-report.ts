import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { FindingId } from "../../events/ids.ts"
import { isFinding } from "../../projections/findings/listed.ts"
import { rebuildTotals } from "../../projections/findings/rebuilds.ts"
import { readConversations, readFindings } from "../../projections/queries/findings.ts"
import { type Insights, type RebuildView, readInsights } from "../../projections/queries/insights.ts"
import { readSessions, readStatus } from "../../projections/queries/store-facts.ts"
import { projectsVisited, workedIn } from "../../projections/sessions/sessions.ts"
import { listRules } from "../actions/list-rules.ts"
import { type Filters, queryOf } from "../actions/query.ts"
import { isSample } from "../demo/sample.ts"
import { commandAnywhere } from "../hints/hint.ts"
import { VERSION } from "../version.ts"
import { describeRebuilds, rebuildCause } from "../views/coverage.ts"
import { projectNames } from "../views/project-names.ts"
import { day } from "../views/words.ts"
import { reportConversation } from "./conversations.ts"
import type { Report, ReportFinding, ReportList } from "./report-data.ts"
import type { ReportContent } from "./report-html.ts"
import { evidenceIdsOf, type Held, reportList, timeOf } from "./report-list.ts"
import { reportRules } from "./report-rules.ts"
import { countUnread, missingFrom, scopeOf, warningFor } from "./scope.ts"

const REBUILDS_LISTED = 10

export interface ReportOptions extends Filters {
  readonly cwd?: string
  /** When to stop reading conversations, for a caller that must answer in time. */
  readonly deadline?: number
}

const rebuildsOf = (rebuilds: ReadonlyArray<RebuildView>, nameOf: (project: string) => string): Report["rebuilds"] => ({
  summary: describeRebuilds(rebuildTotals(rebuilds)),
  largest: rebuilds
    .toSorted((a, b) => b.tokensWritten - a.tokensWritten)
    .slice(0, REBUILDS_LISTED)
    .map((rebuild) => ({
      project: nameOf(rebuild.project),
      at: timeOf(rebuild.at),
      tokens: rebuild.tokensWritten,
      cause: rebuildCause(rebuild),
    })),
})

/** In the order of the page, so that the conversations left unread at a deadline are the least wanted. */
const idsIn = ({ problems, mended }: Insights): ReadonlyArray<FindingId> => [
  ...problems.flatMap(evidenceIdsOf),
  ...mended.findings,
]

/** Most findings are the same under both presets, and the file holds those once. */
const lessWhatIsIn = (narrow: ReportList, wide: ReportList): ReportList => {
  const keyOf = ({ id, label, fix, noFix }: ReportFinding): string => [id, label, fix, noFix].join("\n")
  const known = new Set(narrow.findings.map(keyOf))
  return { ...wide, findings: wide.findings.filter((finding) => !known.has(keyOf(finding))) }
}

/** Everything that the page will hold. Each field is chosen here, so nothing outside the filters can ride along. */
export const gatherReport = Effect.fnUntraced(function* (options: ReportOptions) {
  // The page is read anywhere and has no Apply, so each finding shows the fix for its own project.
  const query = { ...(yield* queryOf(options, options.cwd)), current: undefined }
  const { project } = query
  const insights = yield* readInsights(query)
  const { coverage, beyondPreset, cacheRebuilds } = insights
  // A preset that was typed for this report says what the file may hold, as the other filters do.
  const holdsHidden = beyondPreset > 0 && options.preset === undefined
  const widest = holdsHidden ? yield* readInsights({ ...query, preset: "all" }) : insights
  const everySession = yield* readSessions
  const sessions = everySession.all.filter(
    (session) => session.turns > 0 && workedIn(session, project) && session.lastAt >= (query.since ?? 0),
  )
  // A wall of the machine's has findings in other projects. Those are counted, but neither held nor named.
  const isCovered = (path: string): boolean => project === undefined || path === project
  const nameInReport = projectNames(project === undefined ? sessions.flatMap(projectsVisited) : [project])
  const nameOf = (path: string): string => (isCovered(path) ? nameInReport(path) : "another project")

  const listed = yield* readFindings([...new Set([...idsIn(insights), ...idsIn(widest)])])
  const findings = listed.filter((finding) => isCovered(finding.project))
  const read = yield* readConversations(
    findings.map(({ id }) => id),
    options.deadline,
  )
  const held = findings.map(
    (finding, conversation): Held => ({
      finding,
      conversation,
      lines: reportConversation(finding, read.get(finding.id)),
    }),
  )
  const sources = { held: new Map(held.map((each) => [each.finding.id, each])), nameOf }
  const list = reportList(insights, sources)
  const store = { status: yield* readStatus, hasSessions: everySession.all.some(({ turns }) => turns > 0) }
  const unread = coverage.judged > 0 ? yield* countUnread(sessions) : 0
  const holdsRules = coverage.sessions > 0 && (query.kind ?? "constraint_violation") === "constraint_violation"

  const report: Report = {
    ...list,
    covers: project === undefined ? "all projects" : nameOf(project),
    isSample: isSample(everySession),
    missing: missingFrom(coverage, store, options),
    scope: scopeOf(coverage, options, { unread, cutShort: findings.length - read.size }),
    warning: warningFor(findings.filter(isFinding)),
    showCommand: commandAnywhere("show"),
    madeBy: `Written on ${day(yield* Clock.currentTimeMillis)} by vibesenpai ${VERSION}. This file works offline and sends nothing anywhere.`,
    sessions: sessions.map((session) => ({
      project: nameOf(project ?? session.project),
      from: session.firstAt,
      to: session.lastAt,
    })),
    beyondPreset: holdsHidden
      ? { preset: query.preset, hidden: beyondPreset, list: lessWhatIsIn(list, reportList(widest, sources)) }
      : null,
    rules: holdsRules ? reportRules(yield* listRules(query), nameOf) : null,
    rebuilds: cacheRebuilds.length > 0 ? rebuildsOf(cacheRebuilds, nameOf) : null,
  }
  return { report, conversations: held.map(({ lines }) => lines) } satisfies ReportContent
})
