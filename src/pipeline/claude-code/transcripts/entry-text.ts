import { contentText, type Fields, fields, list, text } from "../../../events/json.ts"
import { nodeDisk, withFile } from "../../../events/platform/disk.ts"
import { bytesAt, type ReadAt } from "../../../events/platform/lines.ts"
import type { Entry, EntryOf } from "../../../events/transcript-events.ts"
import { linesAdded } from "./dialog-words.ts"
import { type Part, partsOf } from "./parts.ts"
import { parseRow, rowUuid } from "./row.ts"
import { withRealEnding } from "./saved-output.ts"
import { rowAt } from "./transcript-file.ts"

const PLAN_PROMPT = "Implement the following plan"

/** What the log keeps only an excerpt of. It is raw, and must be redacted before it goes anywhere. */
export interface EntryText {
  /** A message's words or a result's output. Of a call: its command, plan or questions, or else what it is about. */
  readonly text: string | undefined
  /** The message hands the agent an approved plan. */
  readonly isPlan?: boolean
  /** What the developer typed into the dialog that this result closed. */
  readonly devWords?: string | undefined
  /** The plan as approved, if the developer changed it first. */
  readonly editedPlan?: string | undefined
}

type PlacedEntry = Extract<Entry, { readonly offset: number }>

/** Throws if the entry is no longer where it was logged. A result's `call` tells a plan's edits from the plan. */
export type TextOf = (entry: PlacedEntry, call?: EntryOf<"ToolCalled">) => EntryText

const partOf = (read: ReadAt, entry: PlacedEntry): Part => {
  const row = rowAt(read, entry)
  // A byte range is only trusted while it holds the row that was logged.
  const parts = row && rowUuid(row) === entry.uuid ? partsOf(row, false) : []
  const part = parts.find(({ block }) => block === entry.block)
  if (!part) throw new Error("its transcript has changed since it was scanned")
  return part
}

const callText = ({ command, role }: EntryOf<"ToolCalled">, input: Fields): string | undefined => {
  if (command !== undefined) return text(input.command)
  if (role === "plan") return text(input.plan)
  if (role !== "question") return text(input.skill) ?? text(input.description)
  return list(input.questions)
    .map((question) => text(fields(question).question) ?? "")
    .join(" ")
}

/** Opens a transcript, and gives `use` the way from a logged entry back to its whole text. */
export const withEntryTexts = <A>(transcript: string, use: (textOf: TextOf) => A): A =>
  withFile(nodeDisk.open(transcript, "read"), ({ read }) =>
    use((entry, call) => {
      const part = partOf(read, entry)
      if (part.kind === "call") return { text: entry._tag === "ToolCalled" ? callText(entry, part.input) : undefined }
      if (part.kind !== "result") return { text: part.text, isPlan: part.text.startsWith(PLAN_PROMPT) }
      const { editedPlan } = part
      const proposal = editedPlan !== undefined && call ? partOf(read, call) : undefined
      const added = proposal?.kind === "call" ? linesAdded(proposal.input.plan, editedPlan ?? "") : undefined
      const wholeRow = (): Fields => fields(parseRow(bytesAt(read, entry.offset, entry.length), "whole"))
      return {
        text: withRealEnding(contentText(part.content), transcript, wholeRow),
        devWords: added ?? part.devWords,
        editedPlan,
      }
    }),
  )
