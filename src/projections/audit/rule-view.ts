import type { FindingId, ProblemId, RuleId, SessionId } from "../../events/ids.ts"
import type { Check, NoCheck } from "../../events/rule-checks.ts"
import type { FixSummary } from "../fixes/fix.ts"

/** In the order in which they are listed. A `pending` rule has breaks that await the judge, and none that stands. */
export const RULE_STATUSES = ["broken", "stale", "pending", "kept", "idle", "unchecked"] as const
export type RuleStatus = (typeof RULE_STATUSES)[number]

/** Something that a rule asks for, and that cannot be done as written. */
export type Staleness =
  | { readonly why: "gone"; readonly name: string }
  | { readonly why: "failing"; readonly name: string; readonly runs: number; readonly failures: number }

/** Beside a rule that never had a check: the judge found that its check misreads it, or the user dropped the check. */
export type WhyUnchecked = NoCheck | "misread" | "dropped"

export type RuleOffer =
  /** `fix` takes its id. */
  | { readonly type: "fix"; readonly fix: FixSummary }
  /** The rule is stale, and only the user can say what its line should be. */
  | { readonly type: "change_line" }
  /** The rule is idle, and could load only for these globs. */
  | { readonly type: "scope"; readonly paths: ReadonlyArray<string> }

/** A call at which a rule was not plainly kept. */
export interface SlipView {
  /**
   * `lapse`: what was required ran and passed, and a small edit followed. `awaiting`: the judge has yet to weigh it.
   * The last three were withdrawn: the developer asked for it, the check misread the rule, or it was too slight.
   */
  readonly standing: "break" | "awaiting" | "lapse" | "excepted" | "misread" | "trivial"
  /** Set for a break, whose conversation `show` prints. */
  readonly finding: FindingId | null
  readonly sessionId: SessionId
  readonly turn: number
  readonly at: string | null
  /** The part of the command, or the edited file. */
  readonly call: string
  /** The required commands or paths that were left out. */
  readonly missing: ReadonlyArray<string>
  /** The judge's, where it weighed this one. */
  readonly reason: string | null
}

/** One rule in `rules --json`. Programs rely on it: add fields, and never remove or change one. */
export interface RuleView {
  readonly id: RuleId
  readonly project: string
  readonly text: string
  /** The instruction file's whole path. */
  readonly file: string
  readonly line: number
  readonly status: RuleStatus
  /** `null` also where it was dropped. */
  readonly check: Check | null
  readonly chances: number
  /** Those that stand. */
  readonly breaks: number
  /** How many sessions have a break that stands, or, for a rule with no check, a finding. */
  readonly sessions: number
  /** Its breaks, and the judge's findings that quote it. Newest first. */
  readonly findings: ReadonlyArray<FindingId>
  /** How many of those are minor. */
  readonly minorFindings: number
  /** Chances that are not among the breaks: lapses, those that await the judge, and those that were withdrawn. */
  readonly lapses: number
  readonly awaiting: number
  readonly withdrawn: number
  /** The newest few of each standing, breaks first. */
  readonly slips: ReadonlyArray<SlipView>
  /** Empty unless it is stale. */
  readonly stale: ReadonlyArray<Staleness>
  /** Set exactly when it is unchecked. */
  readonly unchecked: WhyUnchecked | null
  readonly offer: RuleOffer | null
  readonly problem: ProblemId | null
}

/** An instruction file that the judge has yet to read in full, or, with a `refusal`, cannot read. */
export interface UnreadFile {
  readonly project: string
  readonly file: string
  readonly refusal: string | null
}

/** What `rules --json` prints. */
export interface RulesView {
  readonly project: string | null
  /** Broken first. */
  readonly rules: ReadonlyArray<RuleView>
  readonly unread: ReadonlyArray<UnreadFile>
}

/** The rule that a problem's findings break, so that it can be said as "8 of 17". */
export interface ProblemRule {
  readonly id: RuleId
  readonly file: string
  readonly line: number
  readonly check: Check
  readonly chances: number
  readonly breaks: number
}
