// What the page is given: finished sentences and plain values. Times are milliseconds, and 0 when unknown.
import type { Rate } from "../../projections/fixes/fix.ts"
import type { Severity } from "../../projections/problems/severity.ts"
import type { Evidence } from "../views/finding.ts"
import type { RuleWords } from "../views/rule.ts"

export type ReportEvidence = Pick<Evidence, "caption" | "text" | "isCode">

/** A finding, or one time that the developer said something again. */
export interface ReportFinding {
  /** False for what was said again, which is evidence of its problem but is not counted as a finding. */
  readonly isFinding: boolean
  readonly id: string
  /** The main kind first. */
  readonly kinds: ReadonlyArray<string>
  readonly label: string
  readonly severity: Severity
  readonly project: string
  readonly session: string
  readonly at: number
  readonly words: string | null
  readonly headline: string
  readonly evidence: ReadonlyArray<ReportEvidence>
  /** Its other quotes and its cited turns, so that a search need not parse the conversations. */
  readonly alsoCited: string
  /** The id of its problem's fix, or else of its kind's general rule. */
  readonly fix: string | null
  /** Why it has none. */
  readonly noFix: string | null
  readonly prompt: string | null
  /** Which line of the conversations holds its own. They are parsed only when opened. */
  readonly conversation: number
}

/** A tuple, since these lines are most of the file and keys would weigh as much as a short one. */
export type ReportLine = readonly [
  turn: number,
  speaker: string,
  text: string,
  isCode: boolean,
  cited: string | null,
  gap: string | null,
]

export interface ReportFix {
  readonly id: string
  readonly title: string
  readonly project: string
  readonly type: string
  /** `null` while nothing has been done about it. */
  readonly status: string | null
  readonly isInEffect: boolean
  /** It suits any finding of a kind, and was not built from this evidence. */
  readonly isGeneral: boolean
  /** Where `change` goes. */
  readonly place: string
  readonly change: string
  /** The user's own line that `change` is to take the place of. */
  readonly replaces: string | null
  /** What to send to Claude Code to have it made; `null` for a fix that is only copied, or is in effect. */
  readonly request: string | null
  /** The same in a shell. */
  readonly command: string | null
  readonly note: string | null
  readonly backtest: string | null
  readonly examples: ReadonlyArray<string>
  readonly outcome: string | null
  readonly rates: { readonly before: Rate; readonly since: Rate } | null
}

export interface ReportRebuild {
  readonly project: string
  readonly at: number
  readonly tokens: number
  readonly cause: string
}

export interface ReportProblem {
  readonly id: string
  readonly title: string
  readonly label: string
  readonly severity: Severity
  /** A project's name, or `3 projects`. */
  readonly where: string
  /** `17 sessions · 20 times`, and `9 min · 410k tokens` or "". */
  readonly recurrence: string
  readonly cost: string
  readonly lastAt: number
  readonly words: string | null
  /** `Rule: Quote globs that may match nothing.`, or why it has no fix. */
  readonly itsFix: string
  readonly fix: string | null
  /** The ids of its findings or prompts, newest first and the minor ones last. */
  readonly evidence: ReadonlyArray<string>
  /** How many more times it happened in projects that this report does not cover. */
  readonly elsewhere: number
}

/** What one preset shows. */
export interface ReportList {
  readonly summary: string
  /** Best to fix first. */
  readonly problems: ReadonlyArray<ReportProblem>
  readonly mended: { readonly summary: string; readonly findings: ReadonlyArray<string> } | null
  readonly findings: ReadonlyArray<ReportFinding>
  /** Every fix that the list refers to. */
  readonly fixes: ReadonlyArray<ReportFix>
  /** The ids of the fixes that are offered or begun, and belong to none of its problems. */
  readonly otherFixes: ReadonlyArray<string>
  /** Both have the most evidence first. */
  readonly kinds: ReadonlyArray<{ readonly key: string; readonly label: string }>
  readonly projects: ReadonlyArray<string>
}

export interface ReportRule extends RuleWords {
  readonly id: string
  readonly text: string
  readonly project: string
  /** The ids of its breaks, and of the judge's findings that quote it. */
  readonly findings: ReadonlyArray<string>
  readonly fix: ReportFix | null
}

export interface ReportRules {
  /** `2 of 96 rules are broken` */
  readonly verdict: string
  readonly needs: ReadonlyArray<string>
  /** One for each status, broken first. */
  readonly groups: ReadonlyArray<{
    readonly title: string
    readonly meaning: string
    readonly isUrgent: boolean
    readonly rules: ReadonlyArray<ReportRule>
  }>
}

/** Something that the page lacks, and the command that would supply it. */
export interface Missing {
  readonly what: string
  readonly nextStep: string
  readonly command: string
}

export interface Report extends ReportList {
  /** A project's name, or `all projects`. */
  readonly covers: string
  readonly isSample: boolean
  readonly missing: Missing | null
  /** What it covers and what it leaves out, a sentence each. */
  readonly scope: ReadonlyArray<string>
  /** Set where a model made any of the findings. */
  readonly warning: string | null
  readonly madeBy: string
  /** What to type before an id, to see the same in text. */
  readonly showCommand: string
  readonly sessions: ReadonlyArray<{ readonly project: string; readonly from: number; readonly to: number }>
  /** Set where the preset hides findings. Its list has every kind, but only the `findings` that are new or differ. */
  readonly beyondPreset: { readonly preset: string; readonly hidden: number; readonly list: ReportList } | null
  readonly rules: ReportRules | null
  readonly rebuilds: { readonly summary: string; readonly largest: ReadonlyArray<ReportRebuild> } | null
}

export const REPORT_ELEMENT = "report-data"
export const CONVERSATIONS_ELEMENT = "conversations-data"
