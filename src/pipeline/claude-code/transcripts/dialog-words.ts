// What the developer types into a dialog, which Claude Code records with the result of the call that opened it.
import { type Fields, fields, list, text } from "../../../events/json.ts"

const COMMENT_OPENING =
  /the user said:\n|The user provided the following reason for the rejection: ?|^User chose to stay in plan mode.*|^(?=Comments on the plan:\n)/
const MEMORY_NOTE = "\n\nNote: The user's next message may contain"
/** Claude Code writes this comment itself, for "chat about this", and lists the answers and notes given so far. */
const CLARIFYING = "The user wants to clarify"
const ANSWER_SO_FAR = /^ {2}(?:Answer|User notes): (.*(?:\n(?!- "| {2}User notes: ).*)*)/gm
const NO_ANSWER: ReadonlySet<unknown> = new Set(["[No preference]", "(notes only)"])
const EDITED_PLAN_HEADING = "## Approved Plan (edited by user):\n"

const joined = (pieces: ReadonlyArray<unknown>): string | undefined =>
  pieces.flatMap((piece) => (NO_ANSWER.has(piece) ? [] : text(piece)?.trim() || [])).join("\n") || undefined

/** What the developer typed on declining a call or a plan. */
export const declineComment = (row: Fields, output: string): string | undefined => {
  const whole = text(row.userFeedback) ?? output
  const opening = COMMENT_OPENING.exec(whole)
  const isWrapped = opening !== null && (whole === output || opening.index === 0)
  const comment = isWrapped ? whole.slice(opening.index + opening[0].length) : text(row.userFeedback)
  const words = comment?.split(MEMORY_NOTE, 1)[0]?.trim() ?? ""
  return joined(words.startsWith(CLARIFYING) ? Array.from(words.matchAll(ANSWER_SO_FAR), (match) => match[1]) : [words])
}

/** The developer's answers and the notes beside them, without the questions, which are the agent's words. */
export const answersOf = (row: Fields): string | undefined => {
  const result = fields(row.toolUseResult)
  if (result.answers === undefined) return undefined
  const [answers, annotations] = [fields(result.answers), fields(result.annotations)]
  const given = Object.keys({ ...answers, ...annotations }).flatMap((question) => {
    const { notes, unanswered } = fields(annotations[question])
    const answer = unanswered === undefined ? answers[question] : undefined
    // An answer in the developer's own words is recorded as a note too.
    return [answer, ...list(answer), text(notes)?.trim() === text(answer)?.trim() ? undefined : notes]
  })
  return joined([...given, result.response])
}

/** The plan as approved, if the developer changed it first. */
export const editedPlanOf = (row: Fields, content: unknown): string | undefined => {
  const { planWasEdited, plan } = fields(row.toolUseResult)
  if (planWasEdited === true && text(plan)) return text(plan)
  const output = text(content) ?? ""
  const start = output.startsWith("User has approved") ? output.indexOf(EDITED_PLAN_HEADING) : -1
  return start < 0 ? undefined : output.slice(start + EDITED_PLAN_HEADING.length)
}

/** The lines of an edited plan that the developer wrote or changed. The rest is the agent's. */
export const linesAdded = (proposed: unknown, edited: string): string | undefined => {
  if (typeof proposed !== "string") return undefined
  const before = new Set(proposed.split("\n").map((line) => line.trim()))
  return joined(edited.split("\n").filter((line) => !before.has(line.trim())))
}
