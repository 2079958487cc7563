import { day } from "../../views/words.ts"

export interface Period {
  readonly from: number
  readonly to: number
  /** As it reads in a sentence: `week of 9 Mar 2026`. */
  readonly name: string
  /** As it reads under a column: `9 Mar`. */
  readonly tick: string
}

const DAY_MS = 86_400_000
const MAX_COLUMNS = 26

type Unit = "day" | "week" | "month" | "year"

/** The start of the `index`th unit from the one that holds `first`, by the reader's calendar. Weeks start on Monday. */
const startOf = (unit: Unit, first: Date, index: number): number => {
  const [year, month, date] = [first.getFullYear(), first.getMonth(), first.getDate()]
  const starts = {
    day: new Date(year, month, date + index),
    week: new Date(year, month, date - ((first.getDay() + 6) % 7) + 7 * index),
    month: new Date(year, month + index),
    year: new Date(year + index, 0),
  }
  return starts[unit].getTime()
}

const namesOf = (unit: Unit, from: number): Pick<Period, "name" | "tick"> => {
  const [date, month, year] = day(from).split(" ")
  const names = {
    day: { name: day(from), tick: `${date} ${month}` },
    week: { name: `week of ${day(from)}`, tick: `${date} ${month}` },
    month: { name: `${month} ${year}`, tick: `${month} ’${year?.slice(-2)}` },
    year: { name: `${year}`, tick: `${year}` },
  }
  return names[unit]
}

const unitFor = (days: number): Unit =>
  days < 21 ? "day" : days < 7 * (MAX_COLUMNS - 1) ? "week" : days < 30 * (MAX_COLUMNS - 1) ? "month" : "year"

/** The columns of a chart that spans these times. Should a wrong clock stretch them, the first takes in the excess. */
export const periodsOver = (times: ReadonlyArray<number>): { unit: Unit; periods: ReadonlyArray<Period> } => {
  const known = times.filter((time) => time > 0).sort((a, b) => a - b)
  const [first, last] = [known[0], known.at(-1)]
  if (first === undefined || last === undefined) return { unit: "day", periods: [] }
  const unit = unitFor((last - first) / DAY_MS)
  const periods: Array<Period> = []
  for (let index = 0; periods.length < MAX_COLUMNS && (periods[0]?.from ?? Infinity) > first; index -= 1) {
    const [from, to] = [startOf(unit, new Date(last), index), startOf(unit, new Date(last), index + 1)]
    const names = namesOf(unit, from)
    const takesExcess = periods.length === MAX_COLUMNS - 1 && from > first
    periods.unshift(
      takesExcess ? { ...names, from: first, to, name: `${names.name} and before` } : { ...names, from, to },
    )
  }
  return { unit, periods }
}

export const isIn = (period: Period, at: number): boolean => at >= period.from && at < period.to
