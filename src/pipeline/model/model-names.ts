import type { Variables } from "../../events/platform/environment.ts"

/** Cheapest first. */
const FAMILIES = ["haiku", "sonnet", "opus", "fable", "mythos"]
const LATEST = new Map([
  ["haiku", "claude-haiku-5-5"],
  ["sonnet", "claude-sonnet-5-6"],
  ["opus", "claude-opus-5-6"],
])

/** `[1m]` asks Claude Code for a long context. It is no part of an id, and no request here needs it. */
export const plainName = (name: string): string => name.trim().replace(/\[\d+m\]$/i, "")

/** Absent for a name that gives nothing away, such as a gateway's own or an ARN. */
export const familyOf = (name: string): string | undefined =>
  FAMILIES.findLast((family) => new RegExp(`(?<![a-z])${family}`, "i").test(name))

/** 5.5 for `claude-haiku-5-5`, and 3.7 for `claude-3-7-sonnet-20250219`. */
export const versionOf = (name: string): number | undefined => {
  const [, major, minor = "0"] = /(?:claude|haiku|sonnet|opus)-(\d)(?:[-.](\d))?(?!\d)/i.exec(name) ?? []
  return major === undefined ? undefined : Number(`${major}.${minor}`)
}

/** The id that `judge.model` stands for. A gateway's names for the aliases are in the variables Claude Code reads. */
export const modelId = (set: string, env: Variables = {}): string => {
  const name = plainName(set)
  return plainName(env[`ANTHROPIC_DEFAULT_${name.toUpperCase()}_MODEL`] || (LATEST.get(name.toLowerCase()) ?? name))
}

/** Whether both names show their family, and the second's costs more. */
export const isDearer = (set: string, other: string): boolean => {
  const [chosen, found] = [familyOf(set), familyOf(other)]
  return chosen !== undefined && found !== undefined && FAMILIES.indexOf(found) > FAMILIES.indexOf(chosen)
}

/** Claude Code picks the model for these, so whichever it picks is the one that is set. */
const OPEN_ALIASES = ["default", "best"]

/**
 * Whether `other` may run where `set` was asked for. An alias stands for its whole family. An id stands only for
 * itself, since an older model of a family can cost several times as much.
 */
export const mayStandIn = (set: string, other: string, env: Variables): boolean => {
  const name = plainName(set)
  if (isDearer(name, other)) return false
  if (OPEN_ALIASES.includes(name) || plainName(other) === modelId(name, env)) return true
  if (familyOf(name) === undefined || familyOf(other) === undefined) return false
  return familyOf(other) !== familyOf(name) || versionOf(name) === undefined || versionOf(name) === versionOf(other)
}

export const MAX_OUTPUT_TOKENS = 8000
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
