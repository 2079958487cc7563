import type { Variables } from "../../../events/platform/environment.ts"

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
