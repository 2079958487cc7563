import * as Effect from "effect/Effect"
import type { Citation, Quote } from "../../events/finding-events.ts"
import type { FindingId, SessionId } from "../../events/ids.ts"
import { Kind, type Preset } from "../../events/kinds.ts"
import { isoTime } from "../../events/time.ts"
import { inFull, type ListedFinding } from "../findings/listed.ts"
import type { Finding, Rebuild } from "../findings/merge.ts"
import { allUnderPreset, DIMENSIONS, underPreset } from "../findings/presets.ts"
import type { Fix, FixSummary } from "../fixes/fix.ts"
import { fixesInFull, fixOfFinding, listFixes } from "../fixes/fixes.ts"
import { kindRule } from "../fixes/kind-fixes.ts"
import type { Query } from "../store/store.ts"
import { type Coverage, readCoverageOf } from "./coverage.ts"
import { askFindings } from "./findings-model.ts"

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

export const findingView = (finding: Finding, fix: FixSummary | undefined): FindingView => ({
  id: finding.id,
  kind: finding.kind,
  also: finding.also,
  label: labelOf(finding),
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

export const readInsights = ({ project, current, since = 0, kind, preset }: InsightsQuery): Query<Insights> =>
  Effect.flatMap(readCoverageOf(project, since), (coverage) =>
    askFindings((findings) => {
      const isRecent = ({ at }: { readonly at: number }): boolean => at >= since
      const isOfKind = (finding: ListedFinding): boolean =>
        kind === undefined || finding.kind === kind || finding.also.includes(kind)
      const inScope = findings.listed(project).filter(isRecent)
      const matching = allUnderPreset(inScope, preset).filter(isOfKind)
      const shown = matching.filter(({ answer }) => !answer)
      const fixes = fixesInFull(findings, listFixes(findings, matching, current ?? project))
      return {
        project: project ?? null,
        preset,
        coverage,
        findings: shown
          .sort((a, b) => Kind.literals.indexOf(a.kind) - Kind.literals.indexOf(b.kind))
          .map((finding) => findingView(inFull(finding, findings.load), fixes.ofFinding.get(finding.id))),
        fixes: fixes.all,
        beyondPreset: inScope.filter((finding) => !finding.answer && isOfKind(finding)).length - shown.length,
        cacheRebuilds: findings.rebuilds(project).filter(isRecent).map(rebuildView),
      }
    }),
  )

/** One finding, whatever its answer or preset, with the fix that it has when seen from the `current` project. */
export const readFinding = (
  { id, project }: Pick<Finding, "id" | "project">,
  { current, preset }: InsightsQuery,
): Query<FindingView | undefined> =>
  askFindings((findings) => {
    const finding = findings.listed(project).find((each) => each.id === id)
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
