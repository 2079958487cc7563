import { digest, SessionId } from "../../events/ids.ts"
import { type Fields, text } from "../../events/json.ts"
import type { ThreadOpened } from "../../events/thread-events.ts"
import { driverOf } from "../claude-code/transcripts/attendance.ts"
import type { TranscriptFile } from "../claude-code/transcripts/discover.ts"
import { placeOf } from "../claude-code/transcripts/place.ts"
import { folderIn } from "../claude-code/transcripts/project.ts"
import { identifier } from "../claude-code/transcripts/row.ts"

export const openedBy = (file: TranscriptFile, row: Fields): ThreadOpened => {
  const { thread, path, subagent } = file
  const session = file.session ?? SessionId.make(identifier(row.sessionId) ?? thread)
  const place = placeOf(folderIn(row.cwd), text(row.gitBranch))
  return { _tag: "ThreadOpened", thread, harness: "claude-code", path, session, subagent, ...place }
}

/** A thread's opening with what a row adds to it, or the same object when that is nothing. */
export const openedAfter = (known: ThreadOpened, file: TranscriptFile, row: Fields, isFirst: boolean): ThreadOpened => {
  let opened = known
  if (known.cwd === "" && text(row.cwd))
    opened = { ...openedBy(file, row), driver: known.driver, firstRow: known.firstRow }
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
  const goneOn = opened.repositoryGone && !opened.goneOn ? openedBy(file, row).goneOn : undefined
  return goneOn ? { ...opened, goneOn } : opened
}
