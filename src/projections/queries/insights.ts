import * as Effect from "effect/Effect"
import type { Citation, Quote } from "../../events/finding-events.ts"
import type { FindingId, SessionId } from "../../events/ids.ts"
import { Kind, type Preset } from "../../events/kinds.ts"
import { isoTime } from "../../events/time.ts"
import type { Finding } from "../findings/merge.ts"
import { DIMENSIONS, underPreset } from "../findings/presets.ts"
import type { Fix, FixSummary } from "../fixes/fix.ts"
import { type Fixes, fixesOf } from "../fixes/fixes.ts"
import { kindRule } from "../fixes/kind-fixes.ts"
import { type History, readHistory } from "../history.ts"
import { workedIn } from "../sessions/sessions.ts"
import type { Query } from "../store/store.ts"
import { type Coverage, coverageOf } from "./coverage.ts"

export interface InsightsQuery {
  /** Absent for all projects. */
  readonly project?: string | undefined
  /** The project that the user is in, where fixes would land. By default `project`, or else each finding's own. */
  readonly current?: string | undefined
  readonly since?: number | undefined
  readonly kind?: Kind | undefined
  readonly preset: Preset
}

export interface FindingView {
  readonly id: FindingId
  readonly kind: Kind
  readonly also: ReadonlyArray<Kind>
  /** The kinds as people read them: `Misread intent, also overreach`. */
  readonly label: string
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
  readonly findings: ReadonlyArray<FindingView>
  /** What would answer those findings, repeats first. */
  readonly fixes: ReadonlyArray<Fix>
  /** Findings that only a wider preset shows. */
  readonly beyondPreset: number
  readonly cacheRebuilds: ReadonlyArray<RebuildView>
}

const WORDS_BY_WEIGHT: ReadonlyArray<Quote["role"]> = ["pushback", "contradiction", "expectation", "request"]

export const wordsOf = ({ quotes }: Pick<Finding, "quotes">): string | null =>
  WORDS_BY_WEIGHT.flatMap((role) => quotes.filter((quote) => quote.role === role && quote.speaker === "developer"))[0]
    ?.text ?? null

export const labelOf = ({ kind, also, otherLabel }: Finding): string => {
  const main = kind === "other" && otherLabel ? `Other: ${otherLabel}` : DIMENSIONS[kind].label
  const secondary = also.map((other) => DIMENSIONS[other].label.toLowerCase())
  return secondary.length > 0 ? `${main}, also ${secondary.join(" and ")}` : main
}

/** Text to paste into one session to prevent a finding. Only the report shows it, so it is no part of the view. */
export const oneSessionPromptOf = (finding: Pick<Finding, "kind" | "reasons" | "remedy">): string | null =>
  finding.remedy?.oneSessionPrompt ?? kindRule(finding) ?? null

export const findingView = (finding: Finding, fixes: Fixes): FindingView => {
  const { id, kind, also, method, confidence, sessionId, project, headline, quotes, turns } = finding
  return {
    ...{ id, kind, also, label: labelOf(finding), method, confidence, sessionId, project },
    ...{ at: isoTime(finding.at), headline, words: wordsOf(finding), quotes, turns },
    target: finding.target ?? null,
    reasons: finding.reasons ?? [],
    answer: finding.answer ?? null,
    fix: fixes.ofFinding.get(id) ?? null,
  }
}

export const insightsOf = (history: History, query: InsightsQuery): Insights => {
  const { project, since = 0, kind, preset } = query
  const isInScope = (item: { readonly project: string }, at: number): boolean =>
    (project === undefined || item.project === project) && at >= since
  const isOfKind = (finding: Finding): boolean => kind === undefined || [finding.kind, ...finding.also].includes(kind)

  const inScope = history.findings.filter((finding) => isInScope(finding, finding.at))
  const matching = inScope.flatMap((finding) => underPreset(finding, preset) ?? []).filter(isOfKind)
  const shown = matching.filter(({ answer }) => !answer)
  const fixes = fixesOf(history, matching, query.current ?? project)
  const sessions = history.sessions.all.filter((session) => workedIn(session, project) && session.lastAt >= since)
  return {
    project: project ?? null,
    preset,
    coverage: coverageOf(history, sessions),
    findings: shown
      .sort((a, b) => Kind.literals.indexOf(a.kind) - Kind.literals.indexOf(b.kind))
      .map((finding) => findingView(finding, fixes)),
    fixes: fixes.all,
    beyondPreset: inScope.filter((finding) => !finding.answer && isOfKind(finding)).length - shown.length,
    cacheRebuilds: history.rebuilds
      .filter((rebuild) => isInScope(rebuild, rebuild.at))
      .map(({ sessionId, project, uuid, at, tokensWritten, pauseMs, modelChanged }) => ({
        ...{ sessionId, project, uuid, at: isoTime(at) },
        ...{ tokensWritten, pauseMs, modelChanged },
      })),
  }
}

/** One finding, whatever its answer or preset, with the fix that it has when seen from the `current` project. */
export const oneFindingView = (history: History, finding: Finding, { current, preset }: InsightsQuery): FindingView => {
  const shown = underPreset(finding, preset) ?? finding
  const peers = history.findings.filter(({ id, project }) => id !== finding.id && project === finding.project)
  return findingView(
    shown,
    fixesOf(history, [shown, ...peers.flatMap((peer) => underPreset(peer, preset) ?? [])], current),
  )
}

export const readInsights = (query: InsightsQuery): Query<Insights> =>
  Effect.map(readHistory, (history) => insightsOf(history, query))
