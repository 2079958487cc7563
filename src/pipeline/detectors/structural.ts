import type { Entry } from "../../events/transcript-events.ts"

/** Every field that is made from transcript text. `reason` can come from Claude Code's wording, so it is one. */
export const TEXT_FIELDS = ["command", "pattern", "textSummary", "devCommand", "devWords", "markers", "reason"] as const

type WithoutText<A> = A extends unknown ? Omit<A, (typeof TEXT_FIELDS)[number]> : never

/** All that a detector may know. Reading a text field from it fails the build. */
export type StructuralEvent = WithoutText<Entry>
export type Structural<Tag extends Entry["_tag"]> = Extract<StructuralEvent, { readonly _tag: Tag }>

export const isCompaction = (event: StructuralEvent): boolean =>
  event._tag === "ContextCompacted" || (event._tag === "ContextInjected" && event.what === "summary")

/** A result answers the latest call with its id: some gateways number the calls of every response from zero. */
export const resultsByCall = (
  round: ReadonlyArray<StructuralEvent>,
): Map<Structural<"ToolCalled">, Structural<"ToolReturned">> => {
  const latest = new Map<string, Structural<"ToolCalled">>()
  const results = new Map<Structural<"ToolCalled">, Structural<"ToolReturned">>()
  for (const event of round) {
    if (event._tag === "ToolCalled") latest.set(event.call, event)
    if (event._tag !== "ToolReturned") continue
    const call = latest.get(event.call)
    if (call) results.set(call, event)
  }
  return results
}
