import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { BreakVerdict } from "../../events/break-events.ts"
import { type FindingsGrouped, Gate } from "../../events/judge-events.ts"
import { ModelKind } from "../../events/kinds.ts"
import type { EventLog, LogError } from "../../events/log/event-log.ts"
import { gateForKind } from "../../pipeline/judge/gates.ts"
import type { RuleView } from "../../projections/audit/rule-view.ts"
import type { ConversationLine } from "../../projections/findings/conversation.ts"
import type { Finding } from "../../projections/findings/merge.ts"
import type { FixSummary } from "../../projections/fixes/fix.ts"
import { readConversations } from "../../projections/queries/findings.ts"
import type { Subject } from "../../projections/queries/fixes.ts"
import { type FindingView, findingView } from "../../projections/queries/insights.ts"
import type { ProblemView } from "../../projections/queries/problem-view.ts"
import { readSessions } from "../../projections/queries/store-facts.ts"
import { type Trace, type TracedEvent, tagged, traceOf } from "../../projections/queries/trace.ts"
import { catalogProjection } from "../../projections/sessions/catalog.ts"
import { Store } from "../../projections/store/store.ts"
import { explainRequest, type RequestExplanation } from "./request-explanation.ts"

/** How the judge came to a finding: what its first stage saw, and why its second stage kept that. */
export interface Judgement {
  readonly record: string
  readonly summary: string
  readonly describedIn: string
  readonly reasons: string
  readonly labelledIn: string
  readonly gatesPassed: ReadonlyArray<Gate>
}

/** The third stage's request that showed a finding, and why the model chose as it did for the finding's group. */
export interface GroupJudgement {
  readonly request: string
  /** `null` if the answer left the finding out, and once `forget` has erased it. */
  readonly reasons: string | null
}

/** The request in which the judge weighed a rule's break, and what it said. */
export interface BreakJudgement {
  readonly request: string
  readonly verdict: BreakVerdict
  /** `null` once `forget` has erased them. */
  readonly reasons: string | null
}

export interface FindingExplanation extends Omit<FindingView, "fix"> {
  readonly transcript: string
  /** The cited turns, as the log keeps them. */
  readonly cited: ReadonlyArray<ConversationLine>
  /** `null` for a free check, and once `forget` has erased the record. */
  readonly judgement: Judgement | null
  readonly grouping: GroupJudgement | null
  /** `null` but for a break that the judge weighed. The later breaks of a trusted check count without that. */
  readonly weighing: BreakJudgement | null
}

/** What `explain --json` prints. Programs rely on it: add fields, and never remove or change one. */
export interface Explanation {
  /** What the id named. */
  readonly subject: Subject["subject"]
  /** Set when the id named one. */
  readonly problem: ProblemView | null
  readonly rule: RuleView | null
  /** The fix itself, or that of the problem or finding. */
  readonly fix: FixSummary | null
  /** The finding itself, or those of the problem or fix, newest first and the minor ones last. */
  readonly findings: ReadonlyArray<FindingExplanation>
  readonly requests: ReadonlyArray<RequestExplanation>
  /** What those requests cost in all. A request also covers turns that gave no finding. */
  readonly tokens: number
  readonly events: ReadonlyArray<TracedEvent>
}

const isModelKind = Schema.is(ModelKind)

/** A record with no quotes fails whichever gate its kind has. `weak` is only found in old logs. */
const gatesFor = (kind: ModelKind): ReadonlyArray<Gate> => {
  const ofSomeKind = ModelKind.literals.map((other) => gateForKind(other, []))
  return Gate.literals
    .filter((gate) => gate !== "weak")
    .filter((gate) => !ofSomeKind.includes(gate) || gate === gateForKind(kind, []))
}

const judgementOf = ({ record, kind }: Finding, { events }: Trace): Judgement | null => {
  const described = tagged(events, "RecordDescribed").findLast((event) => event.record === record)
  const accepted = tagged(events, "RecordAccepted").findLast((event) => event.record === record)
  if (!described || !accepted || !isModelKind(kind)) return null
  return {
    record: described.record,
    summary: described.summary,
    describedIn: described.request,
    reasons: accepted.reasons,
    labelledIn: accepted.request,
    gatesPassed: gatesFor(kind),
  }
}

const groupingOf = (finding: Finding, { events }: Trace): GroupJudgement | null => {
  const hasIt = ({ findings }: Pick<FindingsGrouped, "findings">): boolean =>
    findings.some(({ id }) => id === finding.id)
  const grouped = tagged(events, "FindingsGrouped").findLast(hasIt)
  return grouped ? { request: grouped.request, reasons: grouped.groups.find(hasIt)?.reasons || null } : null
}

const weighingOf = (finding: Finding, { events }: Trace): BreakJudgement | null =>
  tagged(events, "BreaksWeighed")
    .flatMap(({ request, breaks, reasons, erasedInPart }) =>
      breaks.flatMap(({ id, verdict }, position) =>
        id === finding.id ? { request, verdict, reasons: (!erasedInPart && reasons[position]) || null } : [],
      ),
    )
    .at(-1) ?? null

const explainFindings = Effect.fnUntraced(function* (findings: ReadonlyArray<Finding>, trace: Trace) {
  const { threads } = yield* (yield* Store).read(catalogProjection)
  const conversations = yield* readConversations(findings.map(({ id }) => id))
  return findings.map((finding): FindingExplanation => {
    const { fix, ...view } = findingView(finding, undefined)
    return {
      ...view,
      transcript: threads.get(finding.thread)?.path ?? "",
      cited: conversations.get(finding.id)?.filter(({ role }) => role !== null) ?? [],
      judgement: judgementOf(finding, trace),
      grouping: groupingOf(finding, trace),
      weighing: weighingOf(finding, trace),
    }
  })
})

export const explanationOf = Effect.fnUntraced(function* ({
  subject,
  problem,
  rule,
  fix,
  findings: subjects,
}: Subject): Effect.fn.Return<Explanation, LogError, Store | EventLog> {
  const trace = yield* traceOf(subjects, fix, rule?.audit)
  const findings = yield* explainFindings(subjects, trace)
  const sessions = yield* readSessions
  const stages = new Map<string, RequestExplanation["stage"]>()
  for (const { judgement } of findings) {
    if (judgement) stages.set(judgement.describedIn, "describe").set(judgement.labelledIn, "label")
  }
  for (const { judgement, grouping } of findings) if (judgement && grouping) stages.set(grouping.request, "group")
  for (const { request } of tagged(trace.events, "RulesCompiled")) stages.set(request, "compile")
  for (const { request } of tagged(trace.events, "BreaksWeighed")) stages.set(request, "confirm")
  const requests = yield* Effect.forEach(stages, ([hash, stage]) => explainRequest(sessions, trace, { hash, stage }))
  const tokens = requests.reduce((sum, request) => sum + request.tokens, 0)
  return {
    subject,
    problem: problem ?? null,
    rule: rule?.view ?? null,
    fix,
    findings,
    requests,
    tokens,
    events: trace.events,
  }
})
