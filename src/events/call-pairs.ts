type Call = { readonly _tag: "ToolCalled"; readonly call: string; readonly response: string }
type Result = { readonly _tag: "ToolReturned"; readonly call: string }
type Paired = { readonly _tag: string; readonly sidechain?: true | undefined }

const isCall = <E extends Paired>(entry: E): entry is Extract<E, Call> => entry._tag === "ToolCalled"
const isResult = <E extends Paired>(entry: E): entry is Extract<E, Result> => entry._tag === "ToolReturned"

/**
 * Each call's result. An id alone does not say: some gateways number the calls of every response from zero, or give
 * them all one id. So a result answers the first open call with its id, in the latest response that used that id.
 */
export const resultsByCall = <E extends Paired>(
  entries: ReadonlyArray<E>,
): Map<Extract<E, Call>, Extract<E, Result>> => {
  const open = new Map<string, Array<Extract<E, Call>>>()
  const results = new Map<Extract<E, Call>, Extract<E, Result>>()
  for (const entry of entries) {
    if (isCall(entry)) {
      const id = entry.sidechain ? ` ${entry.call}` : entry.call
      const siblings = open.get(id)
      if (siblings?.[0]?.response === entry.response) siblings.push(entry)
      else open.set(id, [entry])
    } else if (isResult(entry)) {
      const call = open.get(entry.sidechain ? ` ${entry.call}` : entry.call)?.shift()
      if (call) results.set(call, entry)
    }
  }
  return results
}

export const callsByResult = <Call, Result>(results: ReadonlyMap<Call, Result>): Map<Result, Call> =>
  new Map(Array.from(results, ([call, result]) => [result, call]))
