import type { Quote } from "../../events/finding-events.ts"
import type { Transport } from "../../events/judge-events.ts"
import type { Kind } from "../../events/kinds.ts"
import type { RuleView } from "../../projections/audit/rule-view.ts"
import { FAILURE_CAUSES, GATES } from "../../projections/jobs/causes.ts"
import type { TracedEvent } from "../../projections/queries/trace.ts"
import type { Explanation, FindingExplanation } from "../views/explanation.ts"
import { inert, oneLine } from "../views/plain.ts"
import type { Call, RequestExplanation } from "../views/request-explanation.ts"
import { ruleWords } from "../views/rule.ts"
import { counted, day, grouped, shortPath } from "../views/words.ts"
import { renderSeverity, renderTurn } from "./finding.ts"
import { renderFix } from "./fixes.ts"
import { field, type Page } from "./page.ts"
import { renderProblemHeading } from "./problem.ts"

const FINDINGS_SHOWN = 3
const EVENTS_SHOWN = 40

const CHECKS: Readonly<Partial<Record<Kind, string>>> = {
  repeated_failure:
    "Calls of the same shape gave the same diagnostic in three sessions or more, and it was not ordinary work.",
  said_again: "You typed much the same words in three sessions or more.",
  edit_retry: "The tool refused an edit, and a later response edited the same file before your next prompt.",
  repeated_call:
    "Several responses made the same call and got the same output, with no edit, compaction or message of yours " +
    "between, and a median gap under 60 s.",
}
const STAGES = {
  describe: "First stage",
  label: "Second stage",
  group: "Third stage",
  compile: "Reading of rules",
  confirm: "Weighing of breaks",
}
const TRANSPORTS: Readonly<Record<Transport, string>> = {
  sdk: "through the API",
  claude: "through `claude -p`",
  exchange: "through an exchange folder",
}

const renderBreak = (page: Page, { weighing }: FindingExplanation): ReadonlyArray<string> => [
  ...page.paragraph("The check of one of your rules, replayed over the logged calls.", field("Found by")),
  ...page.paragraph(
    weighing
      ? (weighing.reasons ?? "The judge found it real. Its reasons were erased.")
      : "Without a call, since the judge had found this check's first breaks real.",
    field("Kept"),
  ),
]

const renderCause = (
  page: Page,
  { method, kind, confidence, judgement }: FindingExplanation,
): ReadonlyArray<string> => {
  const by = method === "free" ? "A free check, with no model" : "The judge"
  const found = page.paragraph(`${by}. Confidence: ${confidence}.`, field("Found by"))
  if (method === "free") return [...found, ...page.paragraph(CHECKS[kind] ?? "", field("Check"))]
  if (!judgement)
    return [
      ...found,
      ...page.paragraph("None: it was erased, or this is the sample, which is made up.", field("Record")),
    ]
  const gates = judgement.gatesPassed.map((gate) => GATES[gate]).join("; ")
  return [
    ...found,
    ...page.paragraph(judgement.summary, field("Seen")),
    ...page.paragraph(judgement.reasons, field("Kept")),
    ...page.paragraph(`Passed all ${judgement.gatesPassed.length}. They stop a record that: ${gates}.`, field("Gates")),
  ]
}

/** A subagent's quote stands at the call that started it. */
const quotedLine = (quote: Quote): Quote => {
  const { role, text, turn, subagent, earlierSession } = quote
  const whose = subagent
    ? ", by a subagent"
    : earlierSession
      ? `, in an earlier session on ${day(earlierSession.at)}`
      : ""
  return { ...quote, turn: subagent?.startedAt.turn ?? turn, text: `${role}${whose}: “${text}”` }
}

const renderFinding = (page: Page, finding: FindingExplanation): ReadonlyArray<string> => [
  ...page.paragraph(finding.label, { lead: `${finding.id}  `, leadTone: "accent", tone: "bold" }),
  ...page.paragraph(finding.headline),
  "",
  ...renderSeverity(page, finding),
  ...(finding.method === "rule" ? renderBreak : renderCause)(page, finding),
  ...(finding.grouping?.reasons ? page.paragraph(finding.grouping.reasons, field("Grouped")) : []),
  ...(finding.answer ? page.paragraph(`You answered "${finding.answer}".`, field("Answer")) : []),
  `${page.paint("dim", field("File").lead)}${oneLine(shortPath(finding.transcript))}`,
  "",
  // The judge's quotes are what the gates checked, and may come from a plan or a rule file that no turn keeps.
  ...(finding.method !== "free" ? finding.quotes.map(quotedLine) : finding.cited).flatMap((line) =>
    renderTurn(page, { ...line, gap: 0 }),
  ),
  "",
]

const renderRuleHeading = (page: Page, rule: RuleView): ReadonlyArray<string> => {
  const { label, record, place, check } = ruleWords(rule)
  return [
    ...page.paragraph(`${label}: ${record}`, { lead: `${rule.id}  `, leadTone: "accent", tone: "bold" }),
    ...page.paragraph(rule.text),
    ...page.paragraph(place, field("In")),
    ...(check === null ? [] : page.paragraph(check, field("Check"))),
  ]
}

const describeCall = ({ day, reserved, settled }: Call): string =>
  settled === null
    ? `${grouped(reserved)} tokens on ${day}: reserved, and never settled.`
    : `${grouped(settled)} tokens on ${day}, of ${grouped(reserved)} reserved.`

const describeSending = ({ model, transport, at, sessions }: RequestExplanation): ReadonlyArray<string> =>
  transport === null || at === null
    ? []
    : [
        `${day(at)}, ${transport === "exchange" ? "" : `to ${model} `}${TRANSPORTS[transport]}, with text from ${counted(sessions.length, "session")}.`,
      ]

const whole = (page: Page, title: string, text: string): ReadonlyArray<string> => [
  "",
  page.paint("dim", `--- ${title} ---`),
  inert(text),
]

const renderRequest = (page: Page, request: RequestExplanation, isFull: boolean): ReadonlyArray<string> => {
  const { hash, stage, rebuilt, answer, failures, rejected, calls } = request
  const fields = (name: string, texts: ReadonlyArray<string>, maxLines?: number): ReadonlyArray<string> =>
    texts.flatMap((text) => page.paragraph(text, { ...field(name), maxLines }))
  const check =
    rebuilt.outcome === "matches"
      ? "Built again, and it matches the logged hash."
      : `${rebuilt.outcome === "differs" ? "Built again, but its hash differs" : "Cannot be built again"}: ${rebuilt.cause}.`
  return [
    ...page.paragraph(`request ${hash}`, { lead: `${STAGES[stage]}  `, leadTone: "bold" }),
    ...fields("Sent", describeSending(request)),
    ...page.paragraph(check, { ...field("Text"), tone: rebuilt.outcome === "matches" ? "good" : "plain" }),
    ...fields(
      "Failed",
      failures.map(({ cause }) => `One try: ${FAILURE_CAUSES[cause]}.`),
    ),
    ...fields("Answer", answer === null || isFull ? [] : [answer], 3),
    ...fields(
      "Stopped",
      rejected.map(({ gate, detail }) => `Another record (${GATES[gate]}): ${detail}`),
      3,
    ),
    ...fields("Spend", calls.length > 0 ? calls.map(describeCall) : ["Nothing was billed."]),
    ...(isFull && rebuilt.outcome === "matches"
      ? [...whole(page, "system", rebuilt.system), ...whole(page, "prompt", rebuilt.prompt)]
      : []),
    ...(isFull && answer !== null ? whole(page, "answer", answer) : []),
    "",
  ]
}

/** One row for each commit, with repeated types counted. */
const renderEvents = (page: Page, events: ReadonlyArray<TracedEvent>): ReadonlyArray<string> =>
  [...new Map(events.map(({ log }) => [log.line, log])).values()].flatMap(({ line, at }) => {
    const tags = events.filter(({ log }) => log.line === line).map(({ _tag }) => _tag)
    const types = [...new Set(tags)].map((tag) => {
      const count = tags.filter((other) => other === tag).length
      return count > 1 ? `${count} ${tag}` : tag
    })
    return page.paragraph(types.join(", "), { lead: `  line ${String(line).padEnd(7)}${at.slice(0, 19)}Z  ` })
  })

export const renderExplanation = (page: Page, explanation: Explanation, isFull: boolean): ReadonlyArray<string> => {
  const { subject, problem, rule, fix, tokens } = explanation
  const first = <A>(items: ReadonlyArray<A>, count: number): ReadonlyArray<A> =>
    isFull ? items : items.slice(0, count)
  const findings = first(explanation.findings, FINDINGS_SHOWN)
  const hashes = findings.flatMap(({ judgement, grouping, weighing }) => [
    judgement?.describedIn,
    judgement?.labelledIn,
    grouping?.request,
    weighing?.request,
  ])
  const requests = explanation.requests.filter(
    ({ hash, stage }) => hashes.includes(hash) || (rule && (stage === "compile" || stage === "confirm")),
  )
  const events = isFull ? explanation.events : explanation.events.slice(-EVENTS_SHOWN)
  const ofFix = fix ? [...renderFix(page, fix), ""] : []
  const leftOut = [
    findings.length < explanation.findings.length && `all ${explanation.findings.length} findings`,
    events.length < explanation.events.length && `all ${grouped(explanation.events.length)} events`,
    requests.length > 0 && "the whole text of each request and answer",
  ].filter(Boolean)
  const notes = [
    tokens > 0 &&
      `${counted(explanation.requests.length, "request")} took ${grouped(tokens)} tokens, for all the turns in them.`,
    !isFull && leftOut.length > 0 && `Add --full for ${leftOut.join(", ")}.`,
  ].filter((note) => typeof note === "string")
  return [
    ...(problem ? [...renderProblemHeading(page, problem), ""] : []),
    ...(rule ? [...renderRuleHeading(page, rule), ""] : []),
    ...(subject !== "finding" ? ofFix : []),
    ...findings.flatMap((finding) => renderFinding(page, finding)),
    ...requests.flatMap((request) => renderRequest(page, request, isFull)),
    ...(subject === "finding" ? ofFix : []),
    page.paint("bold", "In the log"),
    ...renderEvents(page, events),
    ...(notes.length > 0 ? ["", ...page.paragraph(notes.join(" "), { tone: "dim" })] : []),
  ]
}
