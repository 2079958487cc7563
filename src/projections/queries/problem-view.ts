import type { FindingId, ProblemId, SessionId } from "../../events/ids.ts"
import type { Kind } from "../../events/kinds.ts"
import { isoTime } from "../../events/time.ts"
import type { ProblemRule } from "../audit/rule-view.ts"
import { type Cost, costOf } from "../findings/cost.ts"
import { inFull, isFinding, newestFirst } from "../findings/listed.ts"
import { DIMENSIONS } from "../findings/presets.ts"
import { isRepeat, type Occurrences, occurrencesOf } from "../findings/repeat.ts"
import { wordsOf } from "../findings/words.ts"
import type { FixableFinding } from "../fixes/facts.ts"
import type { FixSummary } from "../fixes/fix.ts"
import { detailsOf, withoutBacktest } from "../fixes/fixes.ts"
import type { Find } from "../problems/last-looks.ts"
import { lastAtOf, leadingAmong, type Problem } from "../problems/problem.ts"
import type { Severity } from "../problems/severity.ts"
import type { Load } from "../store/model-file.ts"

/** One time that the developer said it again. `show` takes its id, as it does a finding's. */
export interface PromptView {
  readonly id: FindingId
  readonly sessionId: SessionId
  readonly at: string | null
  readonly turn: number
  readonly uuid: string
  readonly text: string
}

export interface ProblemView extends Occurrences {
  readonly id: ProblemId
  readonly title: string
  readonly kind: Kind
  /** The kind as people read it. */
  readonly label: string
  /** `minor` only if all of its findings are. */
  readonly severity: Severity
  /** How many of its `times` are minor. */
  readonly minorTimes: number
  /** Where most of it happened, and every project where it did. */
  readonly project: string
  readonly projects: ReadonlyArray<string>
  /** It was seen in more than one session. */
  readonly isRecurring: boolean
  readonly lastAt: string | null
  readonly cost: Cost
  /** The developer's own words that it rests on, if any. */
  readonly words: string | null
  /** Newest first. Said again has `prompts` instead, since asking again is not something that went wrong. */
  readonly findings: ReadonlyArray<FindingId>
  readonly prompts: ReadonlyArray<PromptView>
  readonly fix: FixSummary | null
  /** Its fix is in place, and it has not happened since. */
  readonly isQuietSinceFix: boolean
  /** Set where its findings break one of the user's rules. */
  readonly rule: ProblemRule | null
}

/** What the agent mended by itself, in one line. */
export interface MendedView extends Occurrences {
  readonly findings: ReadonlyArray<FindingId>
  readonly cost: Cost
}

export const mendedView = (findings: ReadonlyArray<FixableFinding>): MendedView => ({
  ...occurrencesOf(findings),
  findings: findings.map(({ id }) => id),
  cost: costOf(findings),
})

export const titleOf = ({ kind, findings: [lead] }: Problem, load: Load): string => {
  if (lead.cause) return load(lead.cause.details).title
  if (kind === "edit_retry") return "Edits are refused, and have to be made again"
  return load(lead.stored).finding.headline
}

const ruleOf = ({ findings }: Problem, load: Load, since: number): ProblemRule | null => {
  const breaks = findings.filter(({ method }) => method === "rule")
  const rule = breaks[0]?.cause && load(breaks[0].cause.details).rule
  if (!rule) return null
  const { chanceTimes, ...place } = rule
  return { ...place, chances: chanceTimes.filter((at) => at >= since).length, breaks: breaks.length }
}

/** What a list says of a problem. */
export interface ProblemRow extends Omit<Problem, "findings" | "fix"> {
  readonly title: string
  readonly fix: FixSummary | null
  readonly rule: ProblemRule | null
  /** One for each finding. */
  readonly finds: ReadonlyArray<Find>
}

export const problemRow = (problem: Problem, load: Load): ProblemRow => {
  const { findings, fix, ...facts } = problem
  return {
    ...facts,
    title: titleOf(problem, load),
    fix: (fix && withoutBacktest(fix)) ?? null,
    rule: ruleOf(problem, load, 0),
    finds: findings.map(({ project, foundAt, minor }) => ({ project, foundAt, minor })),
  }
}

const promptView = (listed: FixableFinding, load: Load): ReadonlyArray<PromptView> => {
  const { id, sessionId, at, quotes } = inFull(listed, load)
  return quotes.slice(0, 1).map(({ turn, uuid, text }) => ({ id, sessionId, at: isoTime(at), turn, uuid, text }))
}

/** Looking through every finding of a large problem for the developer's words would load them all. */
const SEARCHED_FOR_WORDS = 3

const ownWordsIn = ({ findings }: Problem, load: Load): string | null =>
  leadingAmong(findings)
    .toSorted((a, b) => Number(b.hasPushback ?? false) - Number(a.hasPushback ?? false))
    .slice(0, SEARCHED_FOR_WORDS)
    .map((finding) => wordsOf(load(finding.stored).finding))
    .find((words) => words !== null) ?? null

const summaryOf = ({ fix }: Problem): FixSummary | null => {
  const detailed = fix && detailsOf(fix)
  if (!detailed) return null
  const { findings, ...summary } = detailed.fix
  return summary
}

/** `since` is that of the list which the problem is from. */
export const problemView = (problem: Problem, load: Load, since = 0): ProblemView => ({
  id: problem.id,
  title: titleOf(problem, load),
  kind: problem.kind,
  label: DIMENSIONS[problem.kind].label,
  severity: problem.severity,
  project: problem.project,
  projects: [...new Set(problem.findings.map(({ project }) => project))].sort(),
  sessions: problem.sessions,
  times: problem.times,
  minorTimes: problem.minorTimes,
  isRecurring: isRepeat(problem),
  lastAt: isoTime(lastAtOf(problem.findings)),
  cost: problem.cost,
  words: ownWordsIn(problem, load),
  findings: problem.findings
    .filter(isFinding)
    .sort(newestFirst)
    .map(({ id }) => id),
  prompts: problem.findings.flatMap((finding) => (isFinding(finding) ? [] : promptView(finding, load))),
  fix: summaryOf(problem),
  isQuietSinceFix: problem.isQuietSinceFix,
  rule: ruleOf(problem, load, since),
})
