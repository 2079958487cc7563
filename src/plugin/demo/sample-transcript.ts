export type Step =
  | { readonly you: string }
  | { readonly agent: string; readonly afterMinutes?: number }
  | {
      readonly tool: string
      readonly input: Readonly<Record<string, string>>
      readonly output: string
      readonly failed?: boolean
    }

export interface SampleSession {
  readonly id: string
  readonly daysAgo: number
  readonly steps: ReadonlyArray<Step>
}

export const SAMPLE_PROJECT = "/sample/bookshop"

const STEP_MS = 8000
const CACHED_TOKENS = 48_000

/** Writes a made-up session as Claude Code would have, so that the demo runs the real reader and checks. */
export const sampleTranscript = ({ id, daysAgo, steps }: SampleSession, now: number): string => {
  const rows: Array<string> = []
  let at = now - daysAgo * 86_400_000
  const add = (type: "user" | "assistant", message: object): void => {
    at += STEP_MS
    const place = { sessionId: id, cwd: SAMPLE_PROJECT, timestamp: new Date(at).toISOString() }
    rows.push(JSON.stringify({ type, uuid: `${id}-${rows.length}`, message: { role: type, ...message }, ...place }))
  }
  const respond = (block: object, isCacheLost = false): void =>
    add("assistant", {
      id: `response-${rows.length}`,
      model: "sample",
      content: [block],
      usage: {
        cache_read_input_tokens: isCacheLost ? 0 : CACHED_TOKENS,
        cache_creation_input_tokens: isCacheLost ? CACHED_TOKENS : 300,
      },
    })

  for (const step of steps) {
    if ("you" in step) add("user", { content: step.you })
    else if ("agent" in step) {
      at += (step.afterMinutes ?? 0) * 60_000
      respond({ type: "text", text: step.agent }, step.afterMinutes !== undefined)
    } else {
      const call = `call-${rows.length}`
      respond({ type: "tool_use", id: call, name: step.tool, input: step.input })
      add("user", {
        content: [{ type: "tool_result", tool_use_id: call, content: step.output, is_error: step.failed }],
      })
    }
  }
  return `${rows.join("\n")}\n`
}
