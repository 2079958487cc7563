import type { FixType } from "../../events/fix-events.ts"
import { digest, type FindingId, FixId, type GuardId, type RuleId, type SessionId } from "../../events/ids.ts"
import type { Kind } from "../../events/kinds.ts"
import { ruleHash } from "../../events/markers.ts"
import type { GuardFlag } from "../guards/placed-guards.ts"
import type { GuardHook } from "./claude-code/guard-hook.ts"

export const SETTINGS_FILE = ".claude/settings.local.json"
export const RULES_FILE = ".claude/rules/vibesenpai.md"

/** How the name of a scoped rule's own file ends. */
export const scopedFileEnding = (rule: string): string => `-${ruleHash(rule).slice(0, 6)}.md`

/** Exactly what a fix adds. */
export interface Change {
  readonly type: FixType
  /** Where it lands, below the project. A file outside it, such as the user's own rules, has its whole path. */
  readonly file: string
  /** Entries for `permissions.ask`, the rule's one line, a skill's whole file, or the JSON of a Stop hook or guard. */
  readonly text: string
  /** A permission prompt's or path guard's entries, one by one. */
  readonly entries: ReadonlyArray<string>
  /** The globs of a scoped rule. */
  readonly paths: ReadonlyArray<string>
  /** For a rule change, the user's own line that `text` takes the place of. */
  readonly replaces?: string
  /** For a guard, the items that it adds to `hooks.PreToolUse`. */
  readonly hooks?: ReadonlyArray<GuardHook>
}

/** Our rules file in the project, its CLAUDE.md, its AGENTS.md, or the user's own rules for all projects. */
export type RulePlace = "rules" | "claude" | "agents" | "user"

export interface PlaceOption {
  readonly place: RulePlace
  readonly file: string
}

export interface BacktestCall {
  readonly text: string
  readonly sessionId: SessionId
  readonly at: string | null
}

/** A fix that stops calls, replayed over the project's logged calls, or a Stop hook over its rounds. */
export interface Backtest {
  readonly sessions: number
  /** Calls that its findings cite, and how many of those it catches. */
  readonly cited: number
  readonly caught: number
  /** Other calls that it would have stopped, in how many sessions, and the newest few. */
  readonly others: number
  readonly otherSessions: number
  readonly examples: ReadonlyArray<BacktestCall>
  /** Cited spellings that get past it. */
  readonly missed: ReadonlyArray<string>
  /** For a guard, the chances of its rule at which it would have stopped nothing. */
  readonly letThrough?: number
}

export interface Rate {
  readonly findings: number
  /** How many of those are minor, where any is. */
  readonly minor?: number
  /** Only those that were read: by the judge, where the findings are a model's. */
  readonly sessions: number
}

/** The calls that a guard has refused. Where neither followed, the agent has yet to try again. */
export interface Stops {
  readonly stopped: number
  /** The agent then kept the rule. */
  readonly complied: number
  /** It broke the rule all the same, as the developer may let it. */
  readonly overridden: number
}

export interface GuardSummary {
  /** The rule that it enforces, as that last stood. */
  readonly rule: { readonly id: RuleId; readonly text: string; readonly file: string; readonly line: number } | null
  readonly flag: GuardFlag | null
}

/** A guard that is in effect also has its `Stops`. */
export interface Outcome extends Partial<Stops> {
  /** `written`: the rule is in its file, and no session has loaded it yet. */
  readonly status: "waiting" | "requested" | "written" | "in_effect"
  /** When it reached that status. */
  readonly at: string | null
  /** The file that holds it, once one does. */
  readonly file: string | null
  readonly before: Rate | null
  readonly since: Rate | null
  readonly verdict: "too_early" | "fewer" | "still_happening" | null
}

/** A fix as each of its findings shows it. */
export interface FixSummary extends Change {
  readonly id: FixId
  /** `Ask before git push` */
  readonly title: string
  /** Built from this project's evidence, fixed for the kind of finding, or built in another project. */
  readonly origin: "own" | "kind" | "other_project"
  /** The project that it lands in. */
  readonly project: string
  /** What to know before applying it: where it came from, what it escalates, what gets past it. */
  readonly note: string | null
  /** What a fix that is in place still lacks, of its entries or globs. */
  readonly missing: ReadonlyArray<string>
  /** False for a Stop hook, and for what is wholly in place. */
  readonly canApply: boolean
  /** Where a rule that is yet to be added could land. */
  readonly places?: ReadonlyArray<PlaceOption>
  readonly guard?: GuardSummary
  /** "4 times in 3 sessions" */
  readonly times: number
  readonly sessions: number
  /** How many of those times are minor. */
  readonly minorTimes: number
  readonly lastAt: string | null
  readonly backtest: Backtest | null
  readonly outcome: Outcome
}

export interface Fix extends FixSummary {
  /** The ids of the findings that it answers, newest first. */
  readonly findings: ReadonlyArray<FindingId>
}

// A fix's id is made from its key, so none of these may ever change.
export const permissionKey = ({ type, subject }: { readonly type: FixType; readonly subject: string }): string =>
  `${type} ${subject}`
export const ruleKey = (rule: string): string => `rule ${ruleHash(rule)}`
export const draftKey = (cause: string): string => `draft ${cause}`
export const kindKey = (kind: Kind): string => `kind ${kind}`
const GUARD_KEY = "guard "
export const guardKey = (guard: GuardId): string => `${GUARD_KEY}${guard}`
export const STOP_HOOK_KEY = "stop hook"

/**
 * The same for as long as the same change is meant for the same project. A draft is one fix in all of its projects.
 * A guard keeps the id that its hooks and its refusals show.
 */
export const fixId = (project: string, key: string): FixId =>
  FixId.make(
    key.startsWith(GUARD_KEY)
      ? key.slice(GUARD_KEY.length)
      : digest(`${key.startsWith(draftKey("")) ? "" : project}\n${key}`, 12),
  )

/** A line that is added to a file of instructions. */
export const isRule = ({ type }: Pick<Change, "type">): boolean => type === "rule" || type === "scoped_rule"

export const isPermission = ({ type }: Pick<Change, "type">): boolean =>
  type === "permission_prompt" || type === "path_guard"
