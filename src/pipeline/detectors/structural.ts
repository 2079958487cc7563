import type { Entry } from "../../events/transcript-events.ts"

/** Every field that is made from transcript text. `reason` can come from Claude Code's wording, so it is one. */
export const TEXT_FIELDS = ["command", "pattern", "textSummary", "devCommand", "devWords", "markers", "reason"] as const

type WithoutText<A> = A extends unknown ? Omit<A, (typeof TEXT_FIELDS)[number]> : never

/** All that a detector may know. Reading a text field from it fails the build. */
export type StructuralEvent = WithoutText<Entry>
export type Structural<Tag extends Entry["_tag"]> = Extract<StructuralEvent, { readonly _tag: Tag }>

export const isCompaction = (event: StructuralEvent): boolean =>
  event._tag === "ContextCompacted" || (event._tag === "ContextInjected" && event.what === "summary")
