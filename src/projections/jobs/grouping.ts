// What the judge's third stage has made of its findings, and which of them still await it.
import * as Schema from "effect/Schema"
import { FindingEvent, Quote } from "../../events/finding-events.ts"
import { FindingId, ThreadId } from "../../events/ids.ts"
import { FailureCause, type FindingsGrouped, GroupFix, type JudgeEvent } from "../../events/judge-events.ts"
import { selectEvents } from "../../events/select-events.ts"
import type { Projection } from "../projection.ts"
import { isFreshStart, judgeEvents } from "./progress.ts"

const Group = Schema.Struct({
  /** The id of the finding that it began with. */
  key: FindingId,
  findings: Schema.Array(FindingId),
  /** Absent once `forget` has erased what the model wrote. Its findings then stay together until grouped afresh. */
  title: Schema.optional(Schema.String),
  fix: Schema.optional(GroupFix),
})
export type Group = typeof Group.Type

const Ungrouped = Schema.Struct({
  id: FindingId,
  thread: ThreadId,
  at: Schema.Int,
  /** Where its quotes of earlier sessions are from. */
  quotes: Schema.Array(Schema.Struct({ earlierSession: Quote.fields.earlierSession })),
  /** The paid requests that have shown it, none of which was answered. */
  tries: Schema.Int,
})
export type Ungrouped = typeof Ungrouped.Type

const Failure = Schema.NullOr(Schema.Struct({ cause: FailureCause, detail: Schema.String }))

export interface Grouping {
  readonly groups: Map<FindingId, Group>
  /** The key of each finding's group. A finding that the model's answer left out has none. */
  readonly keys: Map<FindingId, FindingId>
  /** The model's findings that no answered request has shown. */
  readonly ungrouped: Map<FindingId, Ungrouped>
  /** Of the last request, if it failed. */
  failure: typeof Failure.Type
}

export const groupOf = ({ groups, keys }: Grouping, finding: FindingId): Group | undefined =>
  groups.get(keys.get(finding) ?? finding)

const putGroup = ({ groups, keys }: Grouping, group: Group): void => {
  groups.set(group.key, group)
  for (const finding of group.findings) keys.set(finding, group.key)
}

const dissolveIfErased = (grouping: Grouping, finding: FindingId): void => {
  const group = groupOf(grouping, finding)
  if (!group || group.title !== undefined) return
  grouping.groups.delete(group.key)
  for (const member of group.findings) grouping.keys.delete(member)
}

const addAnswer = (grouping: Grouping, { findings, groups, erasedInPart }: FindingsGrouped): void => {
  for (const { id } of findings) dissolveIfErased(grouping, id)
  for (const { findings: members, title, fix } of groups) {
    const ids = members.map(({ id }) => id)
    const before = ids.map((id) => groupOf(grouping, id)).find((group) => group !== undefined)
    const key = before?.key ?? ids[0]
    if (key === undefined) continue
    const group: Group = {
      key,
      findings: [...(before?.findings ?? []), ...ids.filter((id) => !grouping.keys.has(id))],
      title: erasedInPart ? before?.title : title || (before?.title ?? ""),
      // The user may have applied it, so a group's rule is never replaced.
      fix: before?.fix ?? (erasedInPart ? undefined : fix),
    }
    putGroup(grouping, group)
    if (group.title !== undefined) for (const id of group.findings) grouping.ungrouped.delete(id)
  }
  if (!erasedInPart) for (const { id } of findings) grouping.ungrouped.delete(id)
  grouping.failure = null
}

const countTry = ({ ungrouped }: Grouping, wasShown: (finding: Ungrouped) => boolean): void => {
  for (const finding of ungrouped.values())
    if (wasShown(finding)) ungrouped.set(finding.id, { ...finding, tries: finding.tries + 1 })
}

const evolveByJudge = (grouping: Grouping, event: JudgeEvent): void => {
  if (event._tag === "FindingsGrouped") addAnswer(grouping, event)
  // A try counts as it leaves, since one that a crash cuts short is paid for too.
  if (event._tag === "RequestPrepared" && event.recipe.stage === "group" && event.transport !== "exchange") {
    const shown = new Set(event.erasedInPart ? [] : event.recipe.findings.map(({ id }) => id))
    countTry(grouping, ({ id }) => shown.has(id))
  }
  if (event._tag === "RequestFailed" && event.stage === "group") {
    grouping.failure = { cause: event.cause, detail: event.detail }
    // Such a request is never prepared, and would be planned again at every pass.
    if (event.cause === "unredacted") countTry(grouping, ({ thread }) => event.threads.includes(thread))
  }
}

const evolveByFinding = (grouping: Grouping, event: FindingEvent): void => {
  const { keys, ungrouped } = grouping
  if (event._tag === "FindingRaised" && event.method === "model" && !keys.has(event.id) && !ungrouped.has(event.id))
    ungrouped.set(event.id, {
      id: event.id,
      thread: event.thread,
      at: event.at,
      quotes: event.quotes.flatMap(({ earlierSession }) => (earlierSession ? { earlierSession } : [])),
      tries: 0,
    })
  if (event._tag === "FindingWithdrawn" && ungrouped.get(event.id)?.thread === event.thread) ungrouped.delete(event.id)
}

const findingEvents = selectEvents(FindingEvent)

const isSnapshot = Schema.is(
  Schema.Struct({ groups: Schema.Array(Group), ungrouped: Schema.Array(Ungrouped), failure: Failure }),
)

export const groupingProjection: Projection<Grouping> = {
  name: "grouping",
  version: 2,
  empty: () => ({ groups: new Map(), keys: new Map(), ungrouped: new Map(), failure: null }),
  fold: (grouping, commit) => {
    // The history stream is most of the log. All that it can do here is withdraw a finding that waits.
    if (commit.stream === "history" && grouping.ungrouped.size === 0) return grouping
    for (const event of findingEvents(commit.events())) evolveByFinding(grouping, event)
    for (const event of judgeEvents(commit.events())) evolveByJudge(grouping, event)
    if (!commit.events().some(isFreshStart)) return grouping
    for (const finding of grouping.ungrouped.values()) grouping.ungrouped.set(finding.id, { ...finding, tries: 0 })
    grouping.failure = null
    return grouping
  },
  toSnapshot: ({ groups, ungrouped, failure }) => ({
    groups: [...groups.values()],
    ungrouped: [...ungrouped.values()],
    failure,
  }),
  fromSnapshot: (json) => {
    if (!isSnapshot(json)) return undefined
    const ungrouped = new Map(json.ungrouped.map((finding) => [finding.id, finding]))
    const grouping: Grouping = { groups: new Map(), keys: new Map(), ungrouped, failure: json.failure }
    for (const group of json.groups) putGroup(grouping, group)
    return grouping
  },
}
