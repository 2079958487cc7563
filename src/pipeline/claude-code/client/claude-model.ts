import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Semaphore from "effect/Semaphore"
import type { Fields } from "../../../events/json.ts"
import type { ModelRequest } from "../../model/model.ts"
import {
  CallWatch,
  type Connection,
  type Model,
  ModelFailed,
  type PlanLimit,
  tokensIn,
  worstCaseInput,
} from "../../model/model.ts"
import { outputCap } from "../../model/model-names.ts"
import { type Client, openClient } from "./client.ts"
import type { Purpose } from "./launch.ts"
import { isOverageOff, limitInEvent, limitInUsage } from "./overage.ts"
import { answerOf, failureOf, readReply } from "./reply.ts"

/** Its own system text and the definition of its answer tool. */
const CLIENT_TOKENS = 1000
/** Room for a probe, and for the client's tries to continue one that was cut off. */
const PROBE_TOKENS = 2000

/**
 * With retries off and one turn allowed, the client still asks again after an answer that is cut off, empty or
 * broken. It checks its dollar budget first, though, and any billed request passes this one.
 */
const ONE_REQUEST = ["--max-budget-usd", "0.000000001"]

/** A client that stops at its budget says nothing of the plan's limits. So a request of a few words asks for them. */
const PROBE: Purpose = { system: "Reply OK.", maxTokens: 16, flags: [] }

const judging = ({ system, schema }: ModelRequest, set: string): Purpose => ({
  system,
  maxTokens: outputCap(set),
  flags: [...ONE_REQUEST, "--json-schema", JSON.stringify(schema)],
})

/** The client cannot look up the plan behind a token from `claude setup-token`. */
const isSubscription = (usage: Fields, { env }: Client): boolean =>
  usage.rate_limits_available === true || Boolean(usage.subscription_type) || Boolean(env.CLAUDE_CODE_OAUTH_TOKEN)

const stopAt = Effect.fnUntraced(function* (limit: PlanLimit | undefined, tokens: number) {
  if (!limit) return
  yield* (yield* CallWatch).onPlanLimit(limit)
  return yield* new ModelFailed({ why: "overage", detail: limit.detail, tokens })
})

/** Fails if the plan's limit is reached or near. Gives the tokens that it took to find out. */
const probe = Effect.fnUntraced(function* (connection: Connection) {
  const client = yield* openClient(connection, PROBE)
  yield* (yield* CallWatch).lastCheck
  yield* client.send("OK?")
  const reply = yield* readReply(client, connection.name)
  const tokens = reply.hasBegun ? (reply.result && tokensIn(reply.usage)) || PROBE_TOKENS : 0
  yield* stopAt(limitInEvent(reply.rateLimitEvent ?? {}, client.model, yield* Clock.currentTimeMillis), tokens)
  return reply.stopReason === undefined ? yield* failureOf(reply) : tokens
}, Effect.scoped)

const plus = (tokens: number | undefined, more: number): number | undefined =>
  tokens === undefined ? undefined : tokens + more

/** The user's own `claude -p`, with no tools, hooks, plugins, attachments or saved session. */
export const claudeModel = (connection: Connection): Model["Service"] => {
  const { name } = connection
  // One at a time, so that the first to meet overage stops the others.
  const probing = Semaphore.makeUnsafe(1)

  const checkPlan = Effect.fnUntraced(function* (client: Client) {
    // This request is marked experimental. A client that refuses it may still be on a subscription.
    const usage = yield* Effect.orElseSucceed(
      client.control({ subtype: "get_usage", skip_behaviors: true }),
      (): Fields => ({ rate_limits_available: true }),
    )
    yield* stopAt(limitInUsage(usage, client.model, yield* Clock.currentTimeMillis), 0)
    return isSubscription(usage, client) && !isOverageOff(usage) ? yield* probing.withPermit(probe(connection)) : 0
  })

  const call = Effect.fnUntraced(function* (client: Client, prompt: string) {
    const watch = yield* CallWatch
    yield* watch.lastCheck
    yield* client.send(prompt)
    const reply = yield* readReply(client, name)
    const limit = limitInEvent(reply.rateLimitEvent ?? {}, client.model, yield* Clock.currentTimeMillis)
    if (limit) yield* watch.onPlanLimit(limit)
    return yield* Effect.fromResult(answerOf(reply))
  })

  return {
    transport: "claude",
    name,
    worstCase: (request) => worstCaseInput(request) + CLIENT_TOKENS + PROBE_TOKENS + outputCap(name),
    offer: () => Effect.succeed("ready"),
    ask: Effect.fnUntraced(function* (request) {
      const client = yield* openClient(connection, judging(request, name))
      const probed = yield* checkPlan(client)
      const { text, tokens } = yield* Effect.mapError(
        call(client, request.prompt),
        ({ why, detail, tokens }) => new ModelFailed({ why, detail, tokens: plus(tokens, probed) }),
      )
      return { text, tokens: plus(tokens, probed) }
    }, Effect.scoped),
  }
}
