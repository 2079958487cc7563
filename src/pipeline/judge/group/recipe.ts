// Chooses what one grouping request shows. Each part has its own room, so the request is short on any history.
import type { SessionId } from "../../../events/ids.ts"
import type { GroupRecipe, ShownFinding, ShownGroup } from "../../../events/judge-events.ts"
import { earliestFoundFirst, type Finding } from "../../../projections/findings/merge.ts"
import { wordingOf } from "../../../projections/fixes/wording.ts"
import type { Group } from "../../../projections/jobs/grouping.ts"
import { memo } from "../../../projections/memo.ts"
import { sendable } from "../packet/line.ts"
import { PROMPT_VERSIONS } from "../stage.ts"
import { nearestLines } from "./nearest-lines.ts"
import { renderFinding, renderGroup } from "./prompt.ts"

/** With more than these, an answer could run past the output cap. The rest go in the next request. */
const MAX_FINDINGS = 40
const ROOM = { findings: 20_000, groups: 11_000, instructions: 6000 }
const FINDINGS_PER_GROUP = 2
const SESSIONS_PER_GROUP = 6
const QUOTES_PER_SOURCE = 2
const MAX_QUOTE = 200
const MAX_LINE = 360

/** A group that new findings may join. A finding that the model has seen and left out is one by itself. */
export interface EarlierGroup {
  /** Newest first. */
  readonly findings: ReadonlyArray<Finding>
  /** Absent where what the model wrote for it may not be sent. */
  readonly written: Pick<Group, "title" | "fix"> | undefined
}

export interface Material {
  readonly fresh: ReadonlyArray<Finding>
  readonly earlier: ReadonlyArray<EarlierGroup>
  readonly instructions: ReadonlyArray<string>
}

/** The first of `items` that fit in `bytes` as they will be shown, and always one. */
const fitting = <A, Shown>(
  items: ReadonlyArray<A>,
  bytes: number,
  show: (item: A) => Shown,
  render: (shown: Shown, position: number) => string,
): ReadonlyArray<Shown> => {
  const taken: Array<Shown> = []
  let room = bytes
  for (const item of items) {
    const shown = show(item)
    room -= Buffer.byteLength(render(shown, taken.length))
    if (room < 0 && taken.length > 0) break
    taken.push(shown)
  }
  return taken
}

const quoted = ({ quotes }: Finding, isWanted: (quote: Finding["quotes"][number]) => boolean): ReadonlyArray<string> =>
  [...new Set(quotes.filter(isWanted).map(({ text }) => sendable(text, MAX_QUOTE)))].slice(-QUOTES_PER_SOURCE)

const shownFinding = (finding: Finding, session: number): ShownFinding => ({
  thread: finding.thread,
  id: finding.id,
  session,
  headline: sendable(finding.headline, MAX_LINE),
  // A request that showed another session's words would have to name that session too.
  said: quoted(finding, ({ speaker, earlierSession }) => speaker === "developer" && !earlierSession),
  rules: quoted(finding, ({ speaker, path }) => speaker === "instructions" && path !== undefined),
  steps: quoted(finding, ({ speaker, path }) => speaker === "instructions" && path === undefined),
  lesson: finding.remedy?.lesson,
  rule: sendable(finding.remedy?.rule ?? "", MAX_LINE) || undefined,
})

const shownGroup = ({ findings, written }: EarlierGroup, numberOf: (session: SessionId) => number): ShownGroup => ({
  findings: findings.slice(0, FINDINGS_PER_GROUP).map((finding, position) => {
    const shown = shownFinding(finding, numberOf(finding.sessionId))
    const helpsToWriteRule = position === 0 && !written?.fix
    const [rules, rule] = helpsToWriteRule ? [shown.rules.slice(-1), shown.rule] : [[], undefined]
    return { ...shown, said: [], steps: [], rules, rule }
  }),
  sessions: [...new Set(findings.map(({ sessionId }) => sessionId))].slice(0, SESSIONS_PER_GROUP).map(numberOf),
  title: sendable(written?.title ?? "", MAX_LINE) || undefined,
  rule: sendable(written?.fix?.rule ?? "", MAX_LINE) || undefined,
})

/** Where not all fit, those that recur are likeliest to be joined, and then those in words like a new finding's. */
const likeliestFirst = (earlier: Material["earlier"], fresh: ReadonlyArray<Finding>): Material["earlier"] => {
  const stemsOf = ({ headline, remedy }: Finding): ReadonlySet<string> =>
    wordingOf([headline, remedy?.rule, remedy?.topic].join(" ")).stems
  const freshStems = fresh.map(stemsOf)
  const nearness = memo(({ findings }: EarlierGroup): number => {
    const own = findings.slice(0, 1).flatMap((newest) => [...stemsOf(newest)])
    return Math.max(...freshStems.map((stems) => own.filter((stem) => stems.has(stem)).length))
  })
  const recurs = ({ findings }: EarlierGroup): number => Number(findings.length > 1)
  return earlier.toSorted((a, b) => recurs(b) - recurs(a) || nearness(b) - nearness(a))
}

export const groupRecipe = ({ fresh, earlier, instructions }: Material): GroupRecipe => {
  let sessions = 0
  const numberOf = memo((_: SessionId) => ++sessions)
  // In this order a group begins with its earliest-found finding, however many requests it takes.
  const inOrder = fresh.toSorted(earliestFoundFirst).slice(0, MAX_FINDINGS)
  const show = (finding: Finding): ShownFinding => shownFinding(finding, numberOf(finding.sessionId))
  const findings = fitting(inOrder, ROOM.findings, show, renderFinding)
  const taken = inOrder.slice(0, findings.length)
  return {
    stage: "group",
    prompts: PROMPT_VERSIONS.group,
    findings,
    groups: fitting(likeliestFirst(earlier, taken), ROOM.groups, (group) => shownGroup(group, numberOf), renderGroup),
    instructions: fitting(
      nearestLines(instructions, taken),
      ROOM.instructions,
      (line) => sendable(line, MAX_LINE),
      String,
    ),
  }
}
