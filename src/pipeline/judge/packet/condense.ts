import { EDITED, LOOKED, SEARCH } from "./call-lines.ts"
import type { Line } from "./line.ts"
import { NO_PROGRAM } from "./outline-command.ts"

const NAMED: ReadonlyMap<string, number> = new Map([
  [LOOKED, 4],
  [EDITED, 12],
])

/** That the agent searched is worth a word only where it read nothing, and a bare `cd` or `echo` is worth none. */
const telling = (texts: ReadonlyArray<string>): ReadonlyArray<string> => {
  const said = texts.filter((text) => text !== NO_PROGRAM)
  return said.length > 1 ? said.filter((text) => text !== SEARCH) : said
}

const merged = (members: ReadonlyArray<Line>): ReadonlyArray<Line> => {
  const [first] = members
  if (!first) return []
  const texts = [...new Set(members.map(({ text }) => text))]
  const names = first.label === LOOKED ? telling(texts) : texts
  if (names.length === 0) return []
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
