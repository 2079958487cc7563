import * as Effect from "effect/Effect"
import type { Citation, Quote } from "../../events/finding-events.ts"
import type { FindingId, SessionId } from "../../events/ids.ts"
import { Kind, type Preset } from "../../events/kinds.ts"
import { isoTime } from "../../events/time.ts"
import { inFull, isEvidence, isFinding, newestFirst, pushbackIn } from "../findings/listed.ts"
import type { Finding, Rebuild } from "../findings/merge.ts"
import { minorLast } from "../findings/minor.ts"
import { allUnderPreset, DIMENSIONS, underPreset } from "../findings/presets.ts"
import { wordsOf } from "../findings/words.ts"
import type { Fix, FixSummary } from "../fixes/fix.ts"
import { detailsOf, fixesByFinding, fixOfFinding, listFixes } from "../fixes/fixes.ts"
import { kindRule } from "../fixes/kind-fixes.ts"
import { listProblems, type ProblemFilters } from "../problems/list.ts"
import { type Severity, severityOf } from "../problems/severity.ts"
import type { Query } from "../store/store.ts"
import { type Coverage, readCoverageOf } from "./coverage.ts"
import { askFindings } from "./findings-model.ts"
import { type MendedView, mendedView, type ProblemView, problemView } from "./problem-view.ts"

export interface InsightsQuery extends ProblemFilters {
  /** The project that the user is in, where a finding's fix would land. By default, each finding's own. */
  readonly current?: string | undefined
}

export interface FindingView {
  readonly id: FindingId
  readonly kind: Kind
  readonly also: ReadonlyArray<Kind>
  /** The kinds as people read them: `Misread intent, also overreach`. */
  readonly label: string
  readonly severity: Severity
  readonly method: Finding["method"]
  readonly confidence: Finding["confidence"]
  readonly sessionId: SessionId
  readonly project: string
  readonly at: string | null
  readonly headline: string
  /** The developer's own words that it is about. */
  readonly words: string | null
  readonly quotes: ReadonlyArray<Quote>
  readonly turns: ReadonlyArray<Citation>
  readonly target: string | null
  readonly reasons: NonNullable<Finding["reasons"]>
  readonly answer: Finding["answer"] | null
  readonly fix: FixSummary | null
}

export interface RebuildView {
  readonly sessionId: SessionId
  readonly project: string
  readonly uuid: string
  readonly at: string | null
  readonly tokensWritten: number
  readonly pauseMs: number
  readonly modelChanged: boolean
}

/** What `insights --json` prints. Programs rely on it: add fields, and never remove or change one. */
export interface Insights {
  readonly project: string | null
  readonly preset: Preset
  readonly coverage: Coverage
  /** Best to fix first. */
  readonly problems: ReadonlyArray<ProblemView>
  /** What the agent mended by itself, which is in no problem. */
  readonly mended: MendedView
  /** By kind, with the minor ones last. */
  readonly findings: ReadonlyArray<FindingView>
  /** The problems' fixes in their order, and then any other that has been begun. */
  readonly fixes: ReadonlyArray<Fix>
  /** Findings that only a wider preset shows. */
  readonly beyondPreset: number
  readonly cacheRebuilds: ReadonlyArray<RebuildView>
}

export const labelOf = ({ kind, also, otherLabel }: Finding): string => {
  const main = kind === "other" && otherLabel ? `Other: ${otherLabel}` : DIMENSIONS[kind].label
  const secondary = also.map((other) => DIMENSIONS[other].label.toLowerCase())
  return secondary.length > 0 ? `${main}, also ${secondary.join(" and ")}` : main
}

/** Text to paste into one session to prevent a finding. Only the report shows it, so it is no part of the view. */
export const oneSessionPromptOf = (finding: Pick<Finding, "kind" | "reasons" | "remedy">): string | null =>
  finding.remedy?.oneSessionPrompt ?? kindRule(finding) ?? null

export const severityOfFinding = (finding: Finding): Severity =>
  severityOf(finding.kind, [{ minor: finding.minor, hasPushback: pushbackIn(finding) }])

export const findingView = (finding: Finding, fix: FixSummary | undefined): FindingView => ({
  id: finding.id,
  kind: finding.kind,
  also: finding.also,
  label: labelOf(finding),
  severity: severityOfFinding(finding),
  method: finding.method,
  confidence: finding.confidence,
  sessionId: finding.sessionId,
  project: finding.project,
  at: isoTime(finding.at),
  headline: finding.headline,
  words: wordsOf(finding),
  quotes: finding.quotes,
  turns: finding.turns,
  target: finding.target ?? null,
  reasons: finding.reasons ?? [],
  answer: finding.answer ?? null,
  fix: fix ?? null,
})

const rebuildView = (rebuild: Rebuild): RebuildView => ({
  sessionId: rebuild.sessionId,
  project: rebuild.project,
  uuid: rebuild.uuid,
  at: isoTime(rebuild.at),
  tokensWritten: rebuild.tokensWritten,
  pauseMs: rebuild.pauseMs,
  modelChanged: rebuild.modelChanged,
})

export const readInsights = (query: InsightsQuery): Query<Insights> =>
  Effect.flatMap(readCoverageOf(query.project, query.since ?? 0), (coverage) =>
    askFindings((findings) => {
      const list = listProblems(findings, query)
      const shown = [...list.problems.flatMap((problem) => problem.findings), ...list.mended]
        .filter(isFinding)
        .sort(newestFirst)
      const hidden = list.answered.filter(isEvidence)
      const fixOf = fixesByFinding(listFixes(findings, [...shown, ...hidden].sort(newestFirst), query.current))
      return {
        project: query.project ?? null,
        preset: query.preset,
        coverage,
        problems: list.problems.map((problem) => problemView(problem, findings.load, query.since)),
        mended: mendedView(list.mended),
        findings: shown
          .sort((a, b) => minorLast(a, b) || Kind.literals.indexOf(a.kind) - Kind.literals.indexOf(b.kind))
          .map((finding) => findingView(inFull(finding, findings.load), fixOf.get(finding.id))),
        fixes: list.fixes.flatMap((fix) => detailsOf(fix)?.fix ?? []),
        beyondPreset: list.beyondPreset,
        cacheRebuilds: findings
          .rebuilds(query.project)
          .filter(({ at }) => at >= (query.since ?? 0))
          .map(rebuildView),
      }
    }),
  )

/** One finding, whatever its answer or preset, with the fix that it has when seen from the `current` project. */
export const readFinding = (
  { id, project }: Pick<Finding, "id" | "project">,
  { current, preset }: InsightsQuery,
): Query<FindingView | undefined> =>
  askFindings((findings) => {
    const finding = findings.named([id])[0]
    if (!finding) return undefined
    const shown = underPreset(finding, preset) ?? finding
    const peers = allUnderPreset(findings.listed(project), preset).filter((peer) => peer.id !== id)
    const key = findings.choose(shown, current)?.idea.key
    const alike = [shown, ...peers.filter((peer) => findings.choose(peer, current)?.idea.key === key)]
    const fixes = listFixes(
      findings,
      alike.sort((a, b) => b.at - a.at),
      current,
    )
    return findingView(inFull(shown, findings.load), fixOfFinding(fixes, id))
  })
