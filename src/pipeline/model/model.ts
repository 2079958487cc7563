import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { count, type Fields } from "../../events/json.ts"
import { FailureCause, type Transport } from "../../events/judge-events.ts"
import type { Variables } from "../../events/platform/environment.ts"

/** What the API adds around a request: roles, and its own words about the schema. */
const FRAMING_TOKENS = 1500

export class ModelFailed extends Schema.TaggedError<ModelFailed>()("ModelFailed", {
  why: FailureCause,
  detail: Schema.String,
  /** What the call cost. Absent when nobody knows, so that its whole reservation stays spent. */
  tokens: Schema.optional(Schema.Int),
}) {}

export interface ModelRequest {
  readonly hash: string
  readonly system: string
  readonly prompt: string
  readonly schema: Readonly<Record<string, unknown>>
}

export const wholeText = ({ system, prompt, schema }: ModelRequest): string => system + prompt + JSON.stringify(schema)

/** What a transport needs to reach a model. */
export interface Connection {
  readonly name: string
  readonly apiKey: string | undefined
  readonly timeoutMs: number
  readonly env: Variables
  /** Settings that `claude -p` needs to take the pass's route. They outrank the user's own, and may hold credentials. */
  readonly clientSettings?: Fields
}

export interface Answer {
  readonly text: string
  readonly tokens: number | undefined
}

/** A token is never less than a byte, so this holds for any text. */
export const worstCaseInput = (request: ModelRequest): number => Buffer.byteLength(wholeText(request)) + FRAMING_TOKENS

/** Cache reads and writes count against the budget too. */
export const tokensIn = (
  usage: Fields,
  names = ["input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"],
): number => names.reduce((sum, name) => sum + Math.max(0, count(usage[name])), 0)

/** `tokens` is 0 when this was found out before any request. */
export const otherModel = (set: string, found: string, tokens?: number): ModelFailed =>
  new ModelFailed({
    why: "setup",
    detail: `${found} would run in place of ${set}, and may cost more. Allow ${set} in Claude Code's settings, or change judge.model`,
    tokens,
  })

export class Model extends Context.Service<
  Model,
  {
    readonly transport: Transport
    readonly name: string
    /** The most that one `ask` can cost. */
    readonly worstCase: (request: ModelRequest) => number
    /** Whether `ask` would be answered now. Only an exchange folder ever says no, the first time with `offered`. */
    readonly offer: (request: ModelRequest) => Effect.Effect<"ready" | "offered" | "waiting", ModelFailed>
    readonly ask: (request: ModelRequest) => Effect.Effect<Answer, ModelFailed>
  }
>()("vibesenpai/judge/Model") {}

/** A subscription's limit, past which calls are paid for as overage. */
export interface PlanLimit {
  readonly detail: string
  readonly resetsAt: number
}

/** How a transport keeps in touch with the pass while it gets a call ready. */
export interface CallWatch {
  /** Fails if the call is no longer wanted. A transport runs it last of all, with no wait between it and sending. */
  readonly lastCheck: Effect.Effect<void, ModelFailed>
  readonly onPlanLimit: (limit: PlanLimit) => Effect.Effect<void>
}

export const CallWatch = Context.Reference<CallWatch>("vibesenpai/judge/CallWatch", {
  defaultValue: () => ({ lastCheck: Effect.void, onPlanLimit: () => Effect.void }),
})
