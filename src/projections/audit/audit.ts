// Lays the judge's verdicts over a rule's replay, to tell which of its breaks stand.
import * as Effect from "effect/Effect"
import { digest, FindingId, type ProblemId, problemId } from "../../events/ids.ts"
import type { Answers } from "../findings/answers.ts"
import type { Chance } from "../rules/chance.ts"
import type { Rule } from "../rules/rule.ts"
import { type Query, Store } from "../store/store.ts"
import { isBroken, type ReplayedRule } from "./replayed-model.ts"
import type { SlipView, Staleness } from "./rule-view.ts"
import { type TrackRecord, trackRecordOf } from "./track-record.ts"
import { type Weighing, type Weighings, weighingsProjection } from "./weighings.ts"

export interface Slip extends Chance {
  /** The one that it has as a finding, once it stands. */
  readonly id: FindingId
  readonly standing: SlipView["standing"]
  readonly reason: string | null
  /** When it came to stand. */
  readonly foundAt: number
}

export interface AuditedRule extends Omit<ReplayedRule, "slips"> {
  /** Verdicts hold only for the check that they were given on. */
  readonly checkHash: string
  readonly weighed: ReadonlyArray<Weighing>
  readonly record: TrackRecord
  readonly stale: ReadonlyArray<Staleness>
  /** Oldest first. None for a stale rule, since an agent that avoids what cannot be done is right. */
  readonly slips: ReadonlyArray<Slip>
}

// Answers and verdicts are logged under these, so how they are made never changes.
export const causeKeyOf = ({ id }: Pick<Rule, "id">): string => `rule ${id}`
export const problemOfRule = (rule: Pick<Rule, "id">): ProblemId => problemId(causeKeyOf(rule))
const breakId = (rule: Rule, { key }: Chance): FindingId => FindingId.make(digest(`break\n${rule.id}\n${key}`, 12))
const checkHashOf = ({ id, check }: Rule): string =>
  digest(`${id}\n${JSON.stringify(check, Object.keys(check ?? {}).sort())}`, 12)

/** To call a rule's problem wrong is to drop its check. */
export const isDropped = ({ lasting }: Answers, rule: Rule): boolean =>
  rule.check !== null && lasting.get(problemOfRule(rule))?.answer === "wrong"

/** The user has dropped its check, or the judge has found it to misread the rule. */
export const hasLostItsCheck = (rule: Rule, answers: Answers, { ofCheck }: Weighings): boolean =>
  isDropped(answers, rule) || trackRecordOf(ofCheck.get(checkHashOf(rule)) ?? []).is === "misread"

const standingOf = (chance: Chance, weighing: Weighing | undefined, record: TrackRecord): Slip["standing"] => {
  if (!isBroken(chance)) return "lapse"
  if (weighing) return weighing.verdict === "real" ? "break" : weighing.verdict
  return record.is === "trusted" ? "break" : "awaiting"
}

export const audited = (replayed: ReplayedRule, { ofCheck }: Weighings): AuditedRule => {
  const { rule, failing } = replayed
  const checkHash = checkHashOf(rule)
  const weighed = ofCheck.get(checkHash) ?? []
  const record = trackRecordOf(weighed)
  const stale: ReadonlyArray<Staleness> = [
    ...rule.gone.map((name): Staleness => ({ why: "gone", name })),
    ...failing.map(({ command, runs, failures }): Staleness => ({ why: "failing", name: command, runs, failures })),
  ]
  const slips = (stale.length > 0 ? [] : replayed.slips).map((chance): Slip => {
    const id = breakId(rule, chance)
    const weighing = weighed.find((each) => each.id === id)
    return {
      ...chance,
      id,
      standing: standingOf(chance, weighing, record),
      reason: weighing?.reason || null,
      foundAt: weighing?.at ?? Math.max(chance.at, record.is === "trusted" ? record.since : 0),
    }
  })
  return {
    ...replayed,
    checkHash,
    weighed,
    record,
    stale,
    // Of a check that keeps being misread, only the verdicts that say so are left.
    slips: record.is === "misread" ? slips.filter(({ standing }) => standing === "misread") : slips,
  }
}

/** Reads no verdicts where no check found a break. */
export const readWeighings = (rules: ReadonlyArray<ReplayedRule>): Query<Weighings> =>
  rules.some(({ slips }) => slips.some(isBroken))
    ? Store.use((store) => store.read(weighingsProjection))
    : Effect.sync(weighingsProjection.empty)

export const readAudited = (rules: ReadonlyArray<ReplayedRule>): Query<ReadonlyArray<AuditedRule>> =>
  Effect.map(readWeighings(rules), (weighings) => rules.map((rule) => audited(rule, weighings)))
