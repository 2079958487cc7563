// What a hook knows of the history. Both parts have a bounded size, so a hook costs the same however long that is.
import type { AnnouncedVerdict } from "../../events/control-events.ts"
import type { ThreadId } from "../../events/ids.ts"
import type { Preset } from "../../events/kinds.ts"
import type { Cursor } from "../../events/log/cursor.ts"
import type { Rate } from "../fixes/fix.ts"
import type { CatchUpProgress } from "../jobs/catch-up.ts"
import type { Backlog } from "../jobs/due.ts"
import { openModel } from "../store/model-file.ts"

/** A problem that a session could open with. */
export interface Lead {
  readonly title: string
  readonly project: string
  readonly sessions: number
  /** When its latest finding was found. */
  readonly foundAt: number
}

/** How a fix in effect is doing, once that can be told. */
export interface FixVerdict extends AnnouncedVerdict {
  /** Its problem's. */
  readonly title: string
  readonly project: string
  readonly before: Rate
  readonly since: Rate
}

export interface Tally {
  readonly problems: number
  /** How many of those are minor. */
  readonly minor: number
  readonly findings: number
  /** When the problems that last gained a finding that matters did so, newest first. */
  readonly foundAt: ReadonlyArray<number>
  /** In rank order, each found later than the one before. So the first after any time is the best since then. */
  readonly leads: ReadonlyArray<Lead>
  /** In rank order. */
  readonly verdicts: ReadonlyArray<FixVerdict>
}

export type Tallies = Readonly<Record<Preset, Tally>>

export interface PendingWork {
  readonly sessions: number
  /** The most recently written transcripts, with the size at which each was read. */
  readonly transcripts: ReadonlyArray<{ readonly thread: ThreadId; readonly size: number }>
  readonly backlog: Backlog
  /** For the pane, which has no more time than a hook to read the judge's whole state. */
  readonly catchUp: CatchUpProgress
}

export interface HookSummary extends PendingWork {
  readonly tallies: Tallies
}

export const TALLIES = { name: "tallies", version: 4 }
export const PENDING_WORK = { name: "pending-work", version: 5 }

/** As last saved. A hook has no time to build a read model, so it starts a worker if this is missing. */
export const savedHookSummary = (home: string, log: Cursor): HookSummary | undefined => {
  const saved = <Root>(name: typeof TALLIES): Root | undefined => {
    const opened = openModel<Root>(home, name)
    return opened?.cursor.file === log.file && opened.cursor.offset <= log.offset
      ? opened.ask((root) => root)
      : undefined
  }
  const [tallies, work] = [saved<Tallies>(TALLIES), saved<PendingWork>(PENDING_WORK)]
  return tallies && work && { ...work, tallies }
}
