import type { Envelope } from "./envelope.ts"

export interface LogProblem {
  readonly line: number
  readonly problem: "damaged" | "repeated" | "out_of_order" | "missing_before"
  /** The last line concerned, when there are several. */
  readonly through?: number
}

export type PlacedCommit = Pick<Envelope, "id" | "after" | "stream" | "version"> & { readonly line: number }

type Span = readonly [first: number, last: number]

export const claimName = (stream: string, version: number): string => `${stream}@${version}`

/** One problem for each run of spans that overlap, or lie within `reach` lines of each other. */
const joined = (problem: LogProblem["problem"], spans: ReadonlyArray<Span>, reach: number): Array<LogProblem> => {
  const runs: Array<[number, number]> = []
  for (const [first, last] of spans) {
    const run = runs.at(-1)
    if (run && first <= run[1] + reach) run[1] = Math.max(run[1], last)
    else runs.push([first, last])
  }
  return runs.map(([line, through]) => (through > line ? { line, problem, through } : { line, problem }))
}

/**
 * Names each fault once. A commit needs two others before it: the one its writer last saw, and its stream's previous
 * version. One lost line can leave both needs unmet, at different lines, so a gap that is already explained is dropped.
 */
export const findProblems = (
  commits: ReadonlyArray<PlacedCommit>,
  damagedLines: ReadonlyArray<number>,
): ReadonlyArray<LogProblem> => {
  const lineOf = new Map<string, number>()
  for (const { id, stream, version, line } of commits.toReversed()) {
    lineOf.set(id, line)
    if (version !== null) lineOf.set(claimName(stream, version), line)
  }

  const repeated: Array<number> = []
  const moved: Array<Span> = []
  // Each gap is the span in which the missing commit would have stood.
  const unseen = new Map<string, Span>()
  const skipped: Array<Span> = []
  const heads = new Map<string, { readonly version: number; readonly line: number }>()
  let seenUpTo = 0
  for (const { id, after, stream, version, line } of commits) {
    if (lineOf.get(id) !== line) {
      repeated.push(line)
      continue
    }
    const afterLine = after === null ? 0 : lineOf.get(after)
    const previousLine = version === null || version <= 1 ? 0 : lineOf.get(claimName(stream, version - 1))
    const needed = Math.max(afterLine ?? 0, previousLine ?? 0)
    if (needed > line) moved.push([line, needed])
    else seenUpTo = Math.max(seenUpTo, afterLine ?? 0)
    if (after !== null && afterLine === undefined && !unseen.has(after)) unseen.set(after, [seenUpTo, line])
    const head = heads.get(stream)
    if (version === null || version <= (head?.version ?? 0)) continue
    if (previousLine === undefined) skipped.push([head?.line ?? 0, line])
    heads.set(stream, { version, line })
  }

  const missing: Array<number> = []
  const isIn = ([first, last]: Span, lines: ReadonlyArray<number>): boolean =>
    lines.some((line) => line > first && line <= last)
  for (const gap of [...unseen.values(), ...skipped]) {
    if (!isIn(gap, damagedLines) && !isIn(gap, missing)) missing.push(gap[1])
  }

  return [
    ...joined(
      "damaged",
      damagedLines.map((line) => [line, line]),
      1,
    ),
    ...joined("out_of_order", moved, 0),
    ...repeated.map((line): LogProblem => ({ line, problem: "repeated" })),
    ...missing.map((line): LogProblem => ({ line, problem: "missing_before" })),
  ].sort((a, b) => a.line - b.line)
}
