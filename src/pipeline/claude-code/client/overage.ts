import { count, type Fields, fields, list, text } from "../../../events/json.ts"
import type { PlanLimit } from "../../model/model.ts"
import { familyOf } from "../../model/model-names.ts"

/** The judge leaves the rest of a limit to the developer, whose own sessions may be using it at the same moment. */
const NEARLY_USED_UP = 0.9
/** For overage with no limit named: as long as a plan's shortest limit takes to reset. */
const UNKNOWN_RESET_MS = 5 * 3_600_000

interface Window {
  /** From 0 to 1. */
  readonly used: number
  /** 0 or NaN if it was not given. */
  readonly resetsAt: number
}

const limitAmong = (windows: ReadonlyArray<Window>, now: number): PlanLimit | undefined => {
  const full = windows.filter(({ used, resetsAt }) => used >= NEARLY_USED_UP && (!resetsAt || resetsAt > now))
  if (full.length === 0) return undefined
  const used = Math.max(...full.map((window) => window.used))
  return {
    detail:
      used >= 1 ? "the plan does not cover more calls now" : `the plan's limit is ${Math.floor(used * 100)}% used`,
    resetsAt: Math.ceil(Math.max(...full.map(({ resetsAt }) => resetsAt || now + UNKNOWN_RESET_MS))),
  }
}

const fraction = (value: unknown): number => (typeof value === "number" ? value : 0)

/** Some limits are one model's own, and are named after it. */
const appliesTo = (model: string, limit: string): boolean => [undefined, familyOf(model)].includes(familyOf(limit))

export const isOverageOff = (usage: Fields): boolean =>
  fields(fields(usage.rate_limits).extra_usage).is_enabled === false

/** Reads the client's answer to `get_usage`: percentages and ISO times, which cost nothing to ask for. */
export const limitInUsage = (usage: Fields, model: string, now: number): PlanLimit | undefined => {
  if (isOverageOff(usage)) return undefined
  const limits = fields(usage.rate_limits)
  const general = Object.entries(limits).filter(([name]) => /^(?:five_hour|seven_day)/.test(name))
  const scoped = list(limits.model_scoped).map((one) => [text(fields(one).display_name) ?? "", one] as const)
  const windows = [...general, ...scoped]
    .filter(([name]) => appliesTo(model, name))
    .map(([, window]) => fields(window))
    .map((window) => ({ used: fraction(window.utilization) / 100, resetsAt: Date.parse(text(window.resets_at) ?? "") }))
  return limitAmong(windows, now)
}

/** Reads a `rate_limit_event`, which the client makes from a response's headers: fractions and Unix seconds. */
export const limitInEvent = (event: Fields, model: string, now: number): PlanLimit | undefined => {
  const info = fields(event.rate_limit_info)
  const isPaying = info.isUsingOverage === true || info.overageInUse === true
  if (!isPaying && info.overageStatus === "rejected") return undefined
  const windows = [...Object.entries(fields(info.unifiedWindows)), [text(info.rateLimitType) ?? "", info] as const]
    .filter(([name]) => appliesTo(model, name))
    .map(([, window]) => fields(window))
    .map((window) => ({ used: fraction(window.utilization), resetsAt: count(window.resetsAt) * 1000 }))
  const resetsAt = count(info.resetsAt) * 1000
  return limitAmong(isPaying ? [...windows, { used: 1, resetsAt: resetsAt > now ? resetsAt : 0 }] : windows, now)
}
