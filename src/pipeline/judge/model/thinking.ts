import { MAX_OUTPUT_TOKENS } from "./model.ts"
import { familyOf, modelId, versionOf } from "./model-names.ts"

/** Thinking counts against the output cap, so a model that always thinks gets this much more. */
const THINKING_TOKENS = 8000
/** The last version of each family that takes `disabled`. The API rejects it for later ones. */
const LAST_TO_DISABLE = new Map([
  ["haiku", 5.5],
  ["sonnet", 5],
  ["opus", 5],
])
const FIRST_WITH_EFFORT = 4.6

export interface Thinking {
  readonly type: "disabled" | "between_tools"
}

const thinkingOffFor = (id: string): Thinking | undefined => {
  const [family = "", version] = [familyOf(id), versionOf(id)]
  if (version === undefined) return family === "haiku" ? { type: "disabled" } : undefined
  if (family === "sonnet" && version === 5.5) return { type: "between_tools" }
  return version <= (LAST_TO_DISABLE.get(family) ?? 0) ? { type: "disabled" } : undefined
}

/** What turns thinking off, if anything does. An id that shows no family is taken for the model that is set. */
export const thinkingOff = (set: string, id: string): Thinking | undefined =>
  thinkingOffFor(familyOf(id) === undefined ? modelId(set) : id)

export const takesEffort = (id: string): boolean =>
  ["fable", "mythos"].includes(familyOf(id) ?? "") || (versionOf(id) ?? 0) >= FIRST_WITH_EFFORT

/** It goes by `judge.model` alone, since a call is reserved before the client has said which model that is. */
export const outputCap = (set: string): number =>
  MAX_OUTPUT_TOKENS + (thinkingOffFor(modelId(set)) === undefined ? THINKING_TOKENS : 0)
