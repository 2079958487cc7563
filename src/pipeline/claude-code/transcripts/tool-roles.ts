import type { ToolUse } from "../../../events/transcript-events.ts"
import { remembering } from "./remembering.ts"

/** What each of Claude Code's tools is for. The first row whose pattern matches the name decides. */
const TOOLS: ReadonlyArray<readonly [name: RegExp, use: ToolUse]> = [
  [/^(?:Edit|Write|MultiEdit|NotebookEdit)$/, { role: "edit" }],
  [/^Bash$/, { role: "shell", language: "bash" }],
  [/^PowerShell$/, { role: "shell", language: "powershell" }],
  [/^Read$/, { role: "read" }],
  [/^(?:Grep|Glob|LS|WebFetch|WebSearch)$/, { role: "search" }],
  [/^(?:BashOutput|TaskList|TaskGet|ListAgents|ScheduleWakeup)$/, { role: "poll" }],
  [/^(?:TaskOutput|Monitor)$/, { role: "wait" }],
  [/^Sleep$|^mcp__.*[_-](?:a?wait|sleep|poll|watch)(?![a-z])/, { role: "pause" }],
  [/^(?:Todo\w+|Task[A-Z]\w+|ToolSearch|EnterPlanMode)$/, { role: "bookkeeping" }],
  [/^ExitPlanMode$/, { role: "plan" }],
  [/^AskUserQuestion$/, { role: "question" }],
  [/^(?:Agent|Task)$/, { role: "delegate" }],
  [/^mcp__/, { role: "external" }],
]

export const toolUseOf = remembering(
  (tool): ToolUse => TOOLS.find(([name]) => name.test(tool))?.[1] ?? { role: "other" },
)
