import Anthropic, { APIConnectionError, APIConnectionTimeoutError, APIError } from "@anthropic-ai/sdk"
import { fields } from "../../transcripts/json.ts"
import type { ModelRequest } from "../request.ts"

export interface SdkCall extends Omit<ModelRequest, "hash"> {
  readonly apiKey: string
  readonly model: string
  readonly maxTokens: number
  readonly timeoutMs: number
  readonly signal: AbortSignal
}

export type SdkOutcome =
  | { readonly kind: "message"; readonly text: string; readonly stopReason: string | null; readonly usage: object }
  | { readonly kind: "status"; readonly status: number; readonly message: string }
  | { readonly kind: "timeout" }
  | { readonly kind: "connection"; readonly error: unknown }

/** The only code that touches the SDK. It is bundled apart, so that nothing else pays for loading it. */
export const callSdk = async (call: SdkCall): Promise<SdkOutcome> => {
  // Retries are off, since each would need a reservation of its own.
  const client = new Anthropic({ apiKey: call.apiKey, authToken: null, maxRetries: 0, timeout: call.timeoutMs })
  try {
    const { content, stop_reason, usage } = await client.messages.create(
      {
        model: call.model,
        max_tokens: call.maxTokens,
        system: call.system,
        messages: [{ role: "user", content: call.prompt }],
        output_config: { format: { type: "json_schema", schema: call.schema } },
      },
      { signal: call.signal },
    )
    // A captive portal or a misdirected gateway answers 200 too.
    if (!Array.isArray(content)) return { kind: "connection", error: new Error("what answered was not the API") }
    const text = content.flatMap((block) => (block.type === "text" ? block.text : [])).join("")
    return { kind: "message", text, stopReason: stop_reason, usage }
  } catch (error) {
    if (error instanceof APIConnectionTimeoutError) return { kind: "timeout" }
    if (error instanceof APIError && error.status) {
      const said = fields(fields(error.error).error).message
      return { kind: "status", status: error.status, message: said ? `${error.status} ${said}` : error.message }
    }
    return { kind: "connection", error: error instanceof APIConnectionError ? (error.cause ?? error) : error }
  }
}
