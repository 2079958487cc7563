import { digest, SessionId } from "../../../events/ids.ts"
import { type Fields, fields, text } from "../../../events/json.ts"
import type { ThreadOpened } from "../../../events/thread-events.ts"
import type { TranscriptFile } from "./discover.ts"
import type { Places } from "./places.ts"
import { folderIn } from "./project.ts"
import { identifier } from "./row.ts"

/** `claude -p`, the Agent SDKs, Claude Code as an MCP server, and the GitHub action. Editors and apps name themselves. */
const PROGRAM_ENTRYPOINT = /^(?:sdk-|mcp$|claude-code-github-action$)/

/** Who ran the session when a row was written, where the row says. A host built on the SDK can mark a person's message. */
const driverOf = (row: Fields): "person" | "program" | undefined => {
  if (row.type !== "user") return undefined
  if (fields(row.origin).kind === "human" || row.promptSource === "typed") return "person"
  const entrypoint = text(row.entrypoint)
  if (entrypoint) return PROGRAM_ENTRYPOINT.test(entrypoint) ? "program" : "person"
  return row.promptSource === "sdk" ? "program" : undefined
}

export const openedBy = (file: TranscriptFile, row: Fields, places: Places): ThreadOpened => {
  const { thread, path, subagent } = file
  const session = file.session ?? SessionId.make(identifier(row.sessionId) ?? thread)
  const place = places.placeOf(folderIn(row.cwd), text(row.gitBranch))
  return { _tag: "ThreadOpened", thread, harness: "claude-code", path, session, subagent, ...place }
}

/** A thread's opening with what a row adds to it, or the same object when that is nothing. */
export const openedAfter = (
  known: ThreadOpened,
  file: TranscriptFile,
  row: Fields,
  isFirst: boolean,
  places: Places,
): ThreadOpened => {
  let opened = known
  if (known.cwd === "" && text(row.cwd))
    opened = { ...openedBy(file, row, places), driver: known.driver, firstRow: known.firstRow }
  if (row.uuid === undefined) return opened

  const driver = opened.driver === "person" ? undefined : driverOf(row)
  if (driver && driver !== opened.driver) opened = { ...opened, driver }

  const named = row.sessionId ?? row.session_id
  if (named !== undefined && named !== (opened.writtenAs ?? opened.session))
    opened = { ...opened, writtenAs: named === opened.session ? undefined : identifier(named) }

  if (!isFirst) return opened
  const isBeginning = row.parentUuid === null && row.logicalParentUuid === undefined && !row.isCompactSummary
  const firstRow = isBeginning ? digest(String(row.uuid), 12) : undefined
  if (firstRow !== opened.firstRow) opened = { ...opened, firstRow }
  // Release 0.1.0 logged that a repository was gone, but not its branch.
  const goneOn = opened.repositoryGone && !opened.goneOn ? openedBy(file, row, places).goneOn : undefined
  return goneOn ? { ...opened, goneOn } : opened
}
