// What the page is given: finished sentences and plain values. Times are milliseconds, and 0 when unknown.
import type { Rate } from "../../projections/fixes/fix.ts"
import type { Evidence } from "../views/finding.ts"

export type ReportEvidence = Pick<Evidence, "caption" | "text" | "isCode">

export interface ReportFinding {
  readonly id: string
  /** The main kind first. */
  readonly kinds: ReadonlyArray<string>
  readonly label: string
  readonly project: string
  readonly session: string
  readonly at: number
  readonly words: string | null
  /** Whether those words answer what the agent did, rather than ask for the work. */
  readonly isReaction: boolean
  readonly headline: string
  readonly evidence: ReadonlyArray<ReportEvidence>
  /** The id of its fix. */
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
  /** Built from its findings, so they are one problem. A kind's fix also gathers unrelated ones. */
  readonly isOwn: boolean
  /** Whether its findings in this report are a repeat. */
  readonly isRepeat: boolean
  /** `4 times in 3 sessions`, of those findings. */
  readonly howOften: string
  /** Where `change` goes. */
  readonly place: string
  readonly change: string
  /** What to send to Claude Code to have it made; `null` for a fix that is only copied, or is in effect. */
  readonly request: string | null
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

export interface Report {
  /** A project's name, or `all projects`. */
  readonly covers: string
  readonly isSample: boolean
  readonly summary: string
  /** What it covers and what it leaves out, a sentence each. */
  readonly scope: ReadonlyArray<string>
  readonly madeBy: string
  /** Both have the most findings first. */
  readonly kinds: ReadonlyArray<{ readonly key: string; readonly label: string }>
  readonly projects: ReadonlyArray<string>
  readonly sessions: ReadonlyArray<{ readonly project: string; readonly from: number; readonly to: number }>
  readonly findings: ReadonlyArray<ReportFinding>
  readonly fixes: ReadonlyArray<ReportFix>
  readonly rebuilds: { readonly summary: string; readonly largest: ReadonlyArray<ReportRebuild> }
}

export const REPORT_ELEMENT = "report-data"
export const CONVERSATIONS_ELEMENT = "conversations-data"
