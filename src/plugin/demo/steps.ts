import type { FindingRaised, QuoteRole } from "../../events/finding-events.ts"

/** Marks a step as evidence for its session's finding. */
interface Cited {
  readonly role?: QuoteRole
}

export type Step = Cited &
  (
    | { readonly type: "developer" | "agent"; readonly text: string; readonly afterMinutes?: number }
    | { readonly type: "call"; readonly tool: string; readonly command?: string; readonly path?: string }
    | { readonly type: "result"; readonly text: string; readonly failed?: boolean }
    | { readonly type: "rules"; readonly path: string; readonly text: string }
  )

export interface SampleSession {
  readonly daysAgo: number
  readonly steps: ReadonlyArray<Step>
  /** What the judge would say of the cited steps. */
  readonly finding?: Pick<FindingRaised, "kind" | "headline" | "remedy" | "otherLabel"> &
    Partial<Pick<FindingRaised, "also" | "minor">>
}

export const you = (text: string, role?: QuoteRole): Step => ({ type: "developer", text, role })

export const agent = (text: string, role?: QuoteRole): Step => ({ type: "agent", text, role })

/** A reply after a pause that outlasts the prompt cache. */
export const agentLater = (afterMinutes: number, text: string): Step => ({ type: "agent", text, afterMinutes })

export const rules = (path: string, text: string): Step => ({ type: "rules", path, text })

export const run = (command: string, output: string, role?: QuoteRole): ReadonlyArray<Step> => [
  { type: "call", tool: "Bash", command, role },
  { type: "result", text: output },
]

export const failedRun = (command: string, output: string, role?: QuoteRole): ReadonlyArray<Step> => [
  { type: "call", tool: "Bash", command },
  { type: "result", text: output, failed: true, role },
]

export const read = (path: string): ReadonlyArray<Step> => [
  { type: "call", tool: "Read", path },
  { type: "result", text: `(the text of ${path})` },
]

export const edit = (path: string, role?: QuoteRole): ReadonlyArray<Step> => [
  { type: "call", tool: "Edit", path, role },
  { type: "result", text: "The file has been updated." },
]

export const refusedEdit = (path: string): ReadonlyArray<Step> => [
  { type: "call", tool: "Edit", path },
  { type: "result", text: "<tool_use_error>File has not been read yet. Read it first.</tool_use_error>", failed: true },
]
