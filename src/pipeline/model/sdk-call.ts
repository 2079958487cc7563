import Anthropic, { APIConnectionError, APIConnectionTimeoutError, APIError } from "@anthropic-ai/sdk"
import { fields } from "../../events/json.ts"
import type { ModelRequest } from "./model.ts"
import type { Thinking } from "./model-names.ts"

interface SdkCall extends Omit<ModelRequest, "hash"> {
  readonly apiKey: string
  readonly baseUrl: string
  /** As in `ANTHROPIC_CUSTOM_HEADERS`: a `Name: value` on each line. */
  readonly customHeaders: string
  readonly model: string
  readonly thinking: Thinking | undefined
  readonly effort: "low" | undefined
  readonly maxTokens: number
  readonly timeoutMs: number
  readonly signal: AbortSignal
}

export type SdkOutcome =
  | {
      readonly kind: "message"
      readonly model: string
      readonly text: string
      readonly stopReason: string | null
      readonly usage: object
    }
  | { readonly kind: "status"; readonly status: number; readonly message: string }
  | { readonly kind: "timeout" }
  | { readonly kind: "connection"; readonly error: unknown }

const API_VERSION = "2023-06-01"

/**
 * The SDK sends a key as a bearer token, where Claude Code sends `x-api-key`, and it adds headers from the variables
 * of this process. So the headers are set here. A redirect is not followed, since the key would go along.
 */
const fetchAsClient =
  ({ apiKey, customHeaders }: SdkCall): typeof fetch =>
  (url, init) => {
    const headers = new Headers({
      "content-type": "application/json",
      "anthropic-version": API_VERSION,
      "x-api-key": apiKey,
    })
    for (const [, name = "", value = ""] of customHeaders.matchAll(/^\s*([^:\s]+)\s*:(.*)$/gm)) headers.set(name, value)
    return fetch(url, { ...init, headers, redirect: "manual" })
  }

/** The only code that touches the SDK. It is bundled apart, so that nothing else pays for loading it. */
export const callSdk = async (call: SdkCall): Promise<SdkOutcome> => {
  const client = new Anthropic({
    apiKey: call.apiKey,
    baseURL: call.baseUrl,
    fetch: fetchAsClient(call),
    // Each retry would need a reservation of its own.
    maxRetries: 0,
    timeout: call.timeoutMs,
    // `ANTHROPIC_LOG` would print the request.
    logLevel: "off",
  })
  try {
    const { model, content, stop_reason, usage } = await client.messages.create(
      {
        model: call.model,
        max_tokens: call.maxTokens,
        system: call.system,
        messages: [{ role: "user", content: call.prompt }],
        ...(call.thinking && { thinking: call.thinking }),
        output_config: {
          ...(call.effort && { effort: call.effort }),
          format: { type: "json_schema", schema: call.schema },
        },
      },
      { signal: call.signal },
    )
    // A captive portal or a misdirected gateway answers 200 too.
    if (!Array.isArray(content)) return { kind: "connection", error: new Error("what answered was not the API") }
    const text = content.flatMap((block) => (block.type === "text" ? block.text : [])).join("")
    return { kind: "message", model, text, stopReason: stop_reason, usage }
  } catch (error) {
    if (error instanceof APIConnectionTimeoutError) return { kind: "timeout" }
    if (error instanceof APIError && error.status) {
      const said = fields(fields(error.error).error).message
      return { kind: "status", status: error.status, message: said ? `${error.status} ${said}` : error.message }
    }
    return { kind: "connection", error: error instanceof APIConnectionError ? (error.cause ?? error) : error }
  }
}
