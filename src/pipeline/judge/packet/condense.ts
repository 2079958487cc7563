import { EDITED, LOOKED } from "./call-lines.ts"
import type { Line } from "./line.ts"

const NAMED: ReadonlyMap<string, number> = new Map([
  [LOOKED, 4],
  [EDITED, 12],
])

const merged = (members: ReadonlyArray<Line>): ReadonlyArray<Line> => {
  const [first] = members
  if (!first) return []
  const names = [...new Set(members.map(({ text }) => text))]
  const named = NAMED.get(first.label) ?? 0
  const more = names.length > named ? ` and ${names.length - named} more` : ""
  return [{ ...first, text: names.slice(0, named).join(", ") + more, members }]
}

/** Each run of reading and editing becomes a line of what was read and a line of what was edited. */
export const condense = (lines: ReadonlyArray<Line>): ReadonlyArray<Line> => {
  const condensed: Array<Line> = []
  let run: Array<Line> = []
  const closeRun = (): void => {
    const groups = [...NAMED.keys()].flatMap((label) => merged(run.filter((line) => line.label === label)))
    condensed.push(...groups.sort((a, b) => a.index - b.index))
    run = []
  }
  for (const line of lines) {
    if (NAMED.has(line.label)) run.push(line)
    else {
      closeRun()
      condensed.push(line)
    }
  }
  closeRun()
  return condensed
}
