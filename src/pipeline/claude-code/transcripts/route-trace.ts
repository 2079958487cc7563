import { type Fields, fields, text } from "../../../events/json.ts"
import type { RouteTrace } from "../../../events/route-events.ts"
import { identifier } from "./row.ts"

const ID_PREFIXES = [
  ["msg_bdrk_", "bedrock"],
  ["msg_vrtx_", "vertex"],
  ["msg_01", "anthropic_or_gateway"],
] as const

/** Before Claude Code wrote its route down, only the form of an answer's id and the name of its model tell. */
const guessedFrom = (message: Fields): RouteTrace | undefined => {
  const id = text(message.id) ?? ""
  const model = text(message.model) ?? ""
  if (model !== "" && !/claude|^arn:|^<synthetic>$/i.test(model)) return { via: "gateway" }
  const via = ID_PREFIXES.find(([prefix]) => id.startsWith(prefix))?.[1]
  return via && { via }
}

/** Follows the rows of one file, and gives what a row says of the route where that is news. */
export const makeRouteTracer = (): ((row: Fields) => RouteTrace | undefined) => {
  let last: RouteTrace | undefined
  const traceIn = (row: Fields): RouteTrace | undefined => {
    if (row.type === "assistant") return last?.account === undefined ? guessedFrom(fields(row.message)) : undefined
    if (row.type !== "api-request-route") return undefined
    return {
      via: row.provider === "customEndpoint" ? "gateway" : (identifier(row.provider) ?? "other"),
      account: identifier(row.credential) ?? "unknown",
    }
  }
  return (row) => {
    const trace = traceIn(row)
    if (!trace || (trace.via === last?.via && trace.account === last.account)) return undefined
    last = trace
    return trace
  }
}
