import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { contentText, count, type Fields, fields, list, text } from "../../../events/json.ts"
import type { FailureCause } from "../../../events/judge-events.ts"
import { causeOfStatus, causeOfStop } from "../../model/api-errors.ts"
import { type Answer, ModelFailed, otherModel, tokensIn } from "../../model/model.ts"
import { isDearer } from "../../model/model-names.ts"
import type { Client } from "./client.ts"

/** What the client printed about one request. */
export interface Reply {
  /** Whether the API began to answer, and so to bill. */
  readonly hasBegun: boolean
  readonly blocks: ReadonlyArray<Fields>
  /** Absent unless the answer arrived to its end. */
  readonly stopReason: string | undefined
  readonly usage: Fields
  readonly rateLimitEvent: Fields | undefined
  /** Absent if the client was stopped on its way to another request. */
  readonly result: Fields | undefined
}

/** A stream opens with an output count of a token or so, and no tool call is that short. */
const MIN_TOOL_CALL_TOKENS = 5

const NO_REPLY: Reply = {
  hasBegun: false,
  blocks: [],
  stopReason: undefined,
  usage: {},
  rateLimitEvent: undefined,
  result: undefined,
}

/** The API's message as it stands in a line, if the line has one. The client words its own errors as messages too. */
const apiMessageIn = (line: Fields): Fields | undefined => {
  const message = line.type === "assistant" ? line.message : fields(line.event).message
  return message === undefined || fields(message).model === "<synthetic>" ? undefined : fields(message)
}

const hasToolCall = ({ blocks }: Reply): boolean => blocks.some(({ type }) => type === "tool_use")

const withResult = (reply: Reply, result: Fields): Reply => {
  if (count(result.safety_stops) > 0) return { ...reply, result, stopReason: "refusal" }
  // An older client stops at its budget as soon as it has the tool call, before it hears what that cost.
  const leftEarly = reply.stopReason === undefined && result.subtype === "error_max_budget_usd" && hasToolCall(reply)
  return leftEarly ? { ...reply, result, stopReason: "tool_use", usage: {} } : { ...reply, result }
}

const withLine = (reply: Reply, line: Fields): Reply => {
  if (line.type === "result") return withResult(reply, line)
  if (line.type === "rate_limit_event") return { ...reply, rateLimitEvent: line }
  const event = fields(line.event)
  if (event.type === "message_delta") {
    const counted = Object.entries(fields(event.usage)).filter(([, tokens]) => tokens)
    const usage = { ...reply.usage, ...Object.fromEntries(counted) }
    // A client that reaches its budget with a tool call in hand writes this event itself, without the reason.
    const implied = hasToolCall(reply) ? "tool_use" : undefined
    return { ...reply, usage, stopReason: text(fields(event.delta).stop_reason) ?? implied }
  }
  const message = apiMessageIn(line)
  if (!message) return reply
  return {
    ...reply,
    hasBegun: true,
    blocks: [...reply.blocks, ...list(message.content).map(fields)],
    stopReason: reply.stopReason ?? text(message.stop_reason),
    usage: { ...fields(message.usage), ...reply.usage },
  }
}

const isAskingAgain = ({ type, subtype, status }: Fields): boolean =>
  type === "system" && (status === "requesting" || subtype === "api_retry")

/** Reads up to the end of one request. The caller then ends the client, whatever it meant to do next. */
export const readReply = Effect.fnUntraced(function* (client: Client, set: string) {
  let reply = NO_REPLY
  while (!reply.result) {
    const line = yield* client.next
    if (reply.hasBegun && isAskingAgain(line)) break
    const model = text(apiMessageIn(line)?.model ?? line.model) ?? ""
    if (isDearer(set, model)) return yield* otherModel(set, model)
    reply = withLine(reply, line)
  }
  return reply
})

const causeOfError = (result: Fields, detail: string): FailureCause => {
  if (typeof result.api_error_status === "number") return causeOfStatus(result.api_error_status, detail)
  if (result.api_error === "no_credential" || /not logged in|\/login/i.test(detail)) return "login"
  return result.terminal_reason === "prompt_too_long" ? "content" : "unavailable"
}

/** Why no whole message came back. */
export const failureOf = ({ hasBegun, result = {} }: Reply): ModelFailed => {
  if (hasBegun) return new ModelFailed({ why: "unavailable", detail: "the answer broke off" })
  const detail = text(result.result) ?? list(result.errors).join("; ")
  const why = causeOfError(result, detail)
  // A connection that broke may have been billed without the client hearing of it.
  const isFree =
    why !== "unavailable" ||
    typeof result.api_error_status === "number" ||
    /refused|ENOTFOUND|unable to connect/i.test(detail)
  return new ModelFailed({ why, detail, tokens: isFree ? 0 : undefined })
}

/** The answer is taken from the message itself, since the client's own check refuses an enum in another case. */
export const answerOf = (reply: Reply): Result.Result<Answer, ModelFailed> => {
  const { blocks, stopReason, result } = reply
  if (stopReason === undefined) return Result.fail(failureOf(reply))
  const call = blocks.findLast(({ type }) => type === "tool_use")
  // With no result, the next request may already have left. A stream that broke after its tool call was never counted.
  const isCounted = result !== undefined && !(call && count(reply.usage.output_tokens) < MIN_TOOL_CALL_TOKENS)
  const tokens = (isCounted && tokensIn(reply.usage)) || undefined
  const why = causeOfStop(stopReason)
  if (why) return Result.fail(new ModelFailed({ why, detail: `stop reason ${stopReason}`, tokens }))
  // The answer tool is offered but not forced, so the model may write its answer as text.
  return Result.succeed({ text: call ? JSON.stringify(call.input ?? null) : contentText(blocks), tokens })
}
