// Chooses what one request shows of an instruction file. Each part has its own room, so the request is short for any file.
import type { CompileRecipe } from "../../../events/judge-events.ts"
import { fileName, pathWithin } from "../../../events/paths.ts"
import type { Section } from "../../../events/rulebook-events.ts"
import type { UnreadFile } from "../../../projections/jobs/unread-files.ts"
import type { Script } from "../../../projections/rules/rule.ts"
import { headingLevels, headingsAbove, LIST_ITEM } from "../../claude-code/instructions/sections.ts"
import { sendable } from "../packet/line.ts"
import { PROMPT_VERSIONS } from "../stage.ts"
import type { Habits } from "./habits.ts"

/** With more than this, the answer for a file that is all rules could run past the output cap. */
const ROOM = { bytes: 14_000, lines: 320, listItems: 110, headings: 2500, scripts: 5000 }
const MAX_LINE = 4000
const MAX_CONTEXT_LINE = 300

export const linesOf = (lines: ReadonlyArray<string>, { line, length }: Section): ReadonlyArray<string> =>
  lines.slice(line - 1, line - 1 + length)

/** Each section joins the first run with room for it. So answering one run leaves the others, and their requests, as they were. */
export const runsOf = (
  lines: ReadonlyArray<string>,
  sections: ReadonlyArray<Section>,
): ReadonlyArray<ReadonlyArray<Section>> => {
  const runs: Array<{ readonly sections: Array<Section>; used: number }> = []
  for (const section of sections) {
    const own = linesOf(lines, section).filter((line) => line !== "")
    const listItems = own.filter((line) => LIST_ITEM.test(line)).length
    const share = Math.max(
      Buffer.byteLength(own.join("\n")) / ROOM.bytes,
      own.length / ROOM.lines,
      listItems / ROOM.listItems,
    )
    const run = runs.find(({ used }) => used + share <= 1)
    if (run) {
      run.sections.push(section)
      run.used += share
    } else runs.push({ sections: [section], used: share })
  }
  return runs.map((run) => run.sections)
}

const fitting = (texts: ReadonlyArray<string>, bytes: number): ReadonlyArray<string> => {
  const taken: Array<string> = []
  let room = bytes
  for (const text of texts) {
    const shown = sendable(text, MAX_CONTEXT_LINE)
    room -= Buffer.byteLength(shown) + 3
    if (room < 0) break
    taken.push(shown)
  }
  return taken
}

/** One line for each script, however many runners can start it. Git hooks and those that the file names come first. */
const scriptLines = (scripts: ReadonlyArray<Script>, text: string): ReadonlyArray<string> => {
  const rank = ({ command }: Script): number => (command.startsWith("git ") || text.includes(command) ? 0 : 1)
  const seen = new Set<string>()
  return scripts
    .toSorted((a, b) => rank(a) - rank(b))
    .flatMap(({ command, runs }) => {
      const key = [command.split(" ").at(-1), ...runs].join("\n")
      return seen.size < seen.add(key).size ? `${command} => ${runs.join(" ; ")}` : []
    })
}

export interface Material {
  readonly file: UnreadFile
  readonly lines: ReadonlyArray<string>
  readonly scripts: ReadonlyArray<Script>
  readonly habits: Habits
}

export const compileRecipe = (
  { file: { project, known }, lines, scripts, habits }: Material,
  sections: ReadonlyArray<Section>,
): CompileRecipe => {
  const levels = headingLevels(lines)
  const below = pathWithin(project, known.file)
  return {
    stage: "compile",
    prompts: PROMPT_VERSIONS.compile,
    file: sendable(below ?? fileName(known.file), MAX_CONTEXT_LINE),
    isShared: below === undefined,
    scope: fitting(known.scope, ROOM.headings),
    headings: fitting(
      lines.filter((_, index) => levels[index]),
      ROOM.headings,
    ),
    scripts: fitting(scriptLines(scripts, lines.join("\n")), ROOM.scripts),
    commands: habits.commands,
    edits: habits.edits,
    sections: sections.map((section) => ({
      hash: section.hash,
      under: sendable(headingsAbove(lines, levels, section.line - 1).join(" > "), MAX_CONTEXT_LINE),
      lines: linesOf(lines, section).map((line) => sendable(line, MAX_LINE)),
    })),
  }
}
