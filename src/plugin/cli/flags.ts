import * as Argument from "effect/cli/Argument"
import * as Flag from "effect/cli/Flag"
import * as Option from "effect/Option"
import { Kind, Preset } from "../../events/kinds.ts"

export const switchFlag = (name: string, description: string): Flag.Flag<boolean> =>
  Flag.Boolean(name).pipe(Flag.withDescription(description), Flag.withoutNegation, Flag.withDefault(false))

export const textFlag = (name: string, metavar: string, description: string): Flag.Flag<string | undefined> =>
  Flag.String(name).pipe(Flag.withDescription(description), Flag.withMetavar(metavar), Flag.withDefault(undefined))

export const jsonFlag = switchFlag("json", "Print JSON, and nothing else, on stdout")

export const idArgument = Argument.String("ID").pipe(Argument.withDescription("An id, or its first characters"))

const UNIT_MS: Readonly<Record<string, number>> = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 }
const DATE_TIME = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?)(Z|[+-]\d\d:?\d\d)?)?$/

/** A span before `now`, or a date and time. Without a zone it is local, and a bare date is that day's start. */
export const parseTime = (typed: string, now: number): number | undefined => {
  const [, amount, unit = ""] = /^(\d{1,5}) ?([mhdw])$/.exec(typed.trim()) ?? []
  if (amount !== undefined) return Math.max(0, now - Number(amount) * (UNIT_MS[unit] ?? 0))
  const [, year, month, date, time = "00:00", zone = ""] = DATE_TIME.exec(typed.trim().toUpperCase()) ?? []
  // Date would read 30 February as 2 March.
  const exists = new Date(Date.UTC(Number(year), Number(month) - 1, Number(date))).getUTCDate() === Number(date)
  const at = Date.parse(`${year}-${month}-${date}T${time}${zone}`)
  return exists && Number.isFinite(at) ? at : undefined
}

export const timeFlag = (name: string, description: string): Flag.Flag<number | undefined> =>
  Flag.String(name).pipe(
    Flag.withDescription(description),
    Flag.withMetavar("TIME"),
    Flag.filterMap(
      (typed) => Option.fromUndefinedOr(parseTime(typed, Date.now())),
      () => "a span such as 30m, 12h, 7d or 2w, a date such as 2026-03-01, or a time such as 2026-03-01T14:30",
    ),
    Flag.withDefault(undefined),
  )

export const scopeFlags = {
  all: switchFlag("all", "All projects"),
  project: textFlag("project", "DIR", "One project (default: the current one)"),
}

export const filterFlags = {
  ...scopeFlags,
  since: timeFlag("since", "Only what happened since: 7d, 12h, 2026-03-01"),
  kind: Flag.Literals("kind", Kind.literals).pipe(Flag.withDescription("One kind"), Flag.withDefault(undefined)),
  preset: Flag.Literals("preset", Preset.literals).pipe(
    Flag.withDescription("Which kinds to show"),
    Flag.withDefault(undefined),
  ),
  asOf: timeFlag("as-of", "Use only what was logged up to this time"),
}
