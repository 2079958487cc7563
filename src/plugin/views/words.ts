import { fileName, pathWithin } from "../../events/paths.ts"
import { nodeEnvironment } from "../../events/platform/environment.ts"

// Intl would cost every hook several milliseconds to load.
export const grouped = (number: number): string => String(Math.round(number)).replace(/\B(?=(?:\d{3})+$)/g, ",")

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${grouped(count)} ${count === 1 ? one : many}`

export const compact = (number: number): string =>
  number >= 1e6 ? `${(number / 1e6).toFixed(1)}M` : number >= 1e4 ? `${Math.round(number / 1e3)}k` : grouped(number)

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ")

export const day = (time: string | number): string => {
  const date = new Date(time)
  return `${date.getDate()} ${MONTHS[date.getMonth()]} ${date.getFullYear()}`
}

export const span = (milliseconds: number): string => {
  const minutes = Math.round(Math.abs(milliseconds) / 60_000)
  if (minutes < 1) return "under a minute"
  if (minutes < 90) return counted(minutes, "minute")
  return minutes < 36 * 60 ? counted(Math.round(minutes / 60), "hour") : counted(Math.round(minutes / 1440), "day")
}

export const shortId = (id: string): string => id.slice(0, 8)

/** A session that is not named by a UUID keeps its whole name. */
export const shortSession = (id: string): string => (id.length === 36 ? shortId(id) : id)

export const projectName = (project: string): string => fileName(project) || "an unknown project"

/** `a · b`, from the parts that are there. */
export const joined = (...parts: ReadonlyArray<string | false | null | undefined>): string =>
  parts.filter(Boolean).join(" · ")

export const shortPath = (path: string): string => {
  const belowHome = pathWithin(nodeEnvironment.home, path)
  return belowHome === undefined ? path || "an unknown folder" : `~/${belowHome}`
}

/** `3–5, 9` */
export const turnRanges = (turns: ReadonlyArray<{ readonly turn: number }>): string => {
  const ranges: Array<[number, number]> = []
  for (const turn of [...new Set(turns.map(({ turn }) => turn))].sort((a, b) => a - b)) {
    const last = ranges.at(-1)
    if (last?.[1] === turn - 1) last[1] = turn
    else ranges.push([turn, turn])
  }
  return ranges.map(([first, last]) => (first === last ? `${first}` : `${first}–${last}`)).join(", ")
}
