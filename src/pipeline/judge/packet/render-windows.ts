// Lays out the windows of one request. Sessions of one project share their rules and skills, which it shows once.
import { joined } from "./gist.ts"
import { type Line, renderLine } from "./line.ts"
import type { Window } from "./window.ts"

/** To refer to a shorter text would save nothing. */
const WORTH_SHARING = 200
/** A shorter passage, such as a heading, says where the passages after it belong. */
const SHORTEST_SHARED_PART = 30

export const sessionLabel = (position: number): string => `S${position + 1}`

const isShareable = ({ speaker, text, rewoundAt }: Line): boolean =>
  speaker === "instructions" && text.length > WORTH_SHARING && rewoundAt === undefined

/** Of two versions of a file, the second shows only what the first lacks, and the headings over that. */
const addedTo = (first: Line, { parts = [] }: Line): ReadonlyArray<string> => {
  const known = new Set(first.parts)
  const isNew = (part: string | undefined): boolean => part !== undefined && !known.has(part)
  return parts.filter(
    (part, place) => isNew(part) || (part.length < SHORTEST_SHARED_PART && [1, 2].some((n) => isNew(parts[place + n]))),
  )
}

/** Gives each line in turn as the request shows it. */
const makeSharer = (): ((line: Line, session: string) => string) => {
  const shown: Array<{ readonly line: Line; readonly place: string }> = []
  return (line, session) => {
    if (!isShareable(line)) return renderLine(line)
    const same = shown.find((first) => first.line.text === line.text)
    if (same) return renderLine({ ...line, text: `(the same text as ${same.place}: quote from there)` })
    const version = shown.find((first) => first.line.parts && first.line.label === line.label)
    const added = version && joined(addedTo(version.line, line))
    const isClose = version && added !== undefined && added.length < line.text.length / 2
    shown.push({ line, place: `line ${line.ref} of ${session}` })
    if (!isClose) return renderLine(line)
    return renderLine({ ...line, text: `(much the same as ${version.place})${added && ` and also ${added}`}` })
  }
}

export const renderWindows = (windows: ReadonlyArray<Pick<Window, "earlier" | "lines" | "recipe">>): string => {
  const once = makeSharer()
  const sections = windows.map(({ earlier, lines, recipe }, position) => {
    const label = sessionLabel(position)
    const shown = (some: ReadonlyArray<Line>): ReadonlyArray<string> => some.map((line) => once(line, label))
    return [
      `=== SESSION ${label} ===`,
      ...(recipe.problems.length > 0
        ? ["--- already reported ---", ...recipe.problems.map((problem) => `- ${problem}`)]
        : []),
      ...(earlier.length > 0 ? ["--- earlier (extracts) ---", ...shown(earlier), "--- new ---"] : []),
      ...shown(lines),
    ].join("\n")
  })
  return `${sections.join("\n\n")}\n\n=== END OF DATA ===\nDescribe the breakdowns in each session above, as instructed.`
}

/** The lines of a window that another in its request may show for it. */
export const shareableIn = ({ earlier, lines }: Pick<Window, "earlier" | "lines">): ReadonlyArray<Line> =>
  [...earlier, ...lines].filter(isShareable)
