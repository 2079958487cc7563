import type { PlacedSession } from "./sample.ts"
import type { Step } from "./steps.ts"

const STEP_MS = 8000
const CACHED_TOKENS = 48_000

/** Each step is one row. */
export const rowId = (session: string, step: number): string => `${session}-row-${step}`

const response = (index: number, block: object, isCacheLost = false): object => ({
  type: "assistant",
  message: {
    role: "assistant",
    id: `response-${index}`,
    model: "sample",
    content: [block],
    usage: {
      cache_read_input_tokens: isCacheLost ? 0 : CACHED_TOKENS,
      cache_creation_input_tokens: isCacheLost ? CACHED_TOKENS : 300,
    },
  },
})

const fromUser = (content: unknown): object => ({ type: "user", message: { role: "user", content } })

const rowOf = (step: Step, index: number, project: string): object => {
  switch (step.type) {
    case "developer":
      return fromUser(step.text)
    case "agent":
      return response(index, { type: "text", text: step.text }, step.afterMinutes !== undefined)
    case "call": {
      const input = { command: step.command, file_path: step.path && `${project}/${step.path}` }
      return response(index, { type: "tool_use", id: `call-${index}`, name: step.tool, input })
    }
    case "result":
      return fromUser([
        { type: "tool_result", tool_use_id: `call-${index - 1}`, content: step.text, is_error: step.failed },
      ])
    case "rules": {
      const files = [{ path: `${project}/${step.path}`, content: step.text }]
      return { type: "attachment", attachment: { type: "instructions", files } }
    }
  }
}

/** Writes a made-up session as Claude Code would have, so that the demo runs the real reader and checks. */
export const sampleTranscript = ({ id, project, daysAgo, steps }: PlacedSession, now: number): string => {
  let at = now - daysAgo * 86_400_000
  const rows = steps.map((step, index) => {
    at += STEP_MS + (step.type === "agent" ? (step.afterMinutes ?? 0) * 60_000 : 0)
    const place = { uuid: rowId(id, index), sessionId: id, cwd: project, timestamp: new Date(at).toISOString() }
    return `${JSON.stringify({ ...rowOf(step, index, project), ...place })}\n`
  })
  return rows.join("")
}
