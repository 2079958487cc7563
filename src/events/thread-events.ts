import * as Schema from "effect/Schema"
import { SessionId, ThreadId } from "./ids.ts"
import { ReadPosition } from "./transcript-events.ts"

const Text = Schema.String
const Flag = Schema.optional(Schema.Literal(true))

/** A working folder, and what the disk said of it when it was read. */
export const Place = Schema.Struct({
  cwd: Text,
  project: Text,
  /** The top of the worktree that holds `cwd`, where that was on the disk and is not the main checkout. */
  worktree: Schema.optional(Text),
  /** The rows name a git branch, but the folder is not on this disk: `project` may be a subfolder of the real one. */
  repositoryGone: Flag,
  /** The branch, or `HEAD`, of a folder that is gone and whose path names no repository. It may have been a worktree. */
  goneOn: Schema.optional(Text),
  outsideRepository: Flag,
})
export type Place = typeof Place.Type

export const ThreadEvent = Schema.TaggedUnion({
  /** A later one for the same thread replaces the earlier. */
  ThreadOpened: {
    thread: ThreadId,
    harness: Text,
    path: Text,
    session: SessionId,
    subagent: Schema.Boolean,
    ...Place.fields,
    /** `program` until a person types in it. Absent where the rows do not say. */
    driver: Schema.optional(Schema.Literals(["person", "program"])),
    /** The session that the latest rows name, where the file is named otherwise. */
    writtenAs: Schema.optional(Text),
    /** A hash of the row that began the conversation. Absent for a file that starts part-way through one. */
    firstRow: Schema.optional(Text),
  },
  /** Travels in one commit with the entries it covers. `restart` marks the first commit of a reading from byte 0. */
  ThreadRead: { thread: ThreadId, restart: Flag, position: ReadPosition },
  /** The uuids of rows written outside the project that the thread opened in, and the time that they span. */
  ThreadMoved: { thread: ThreadId, ...Place.fields, rows: Schema.Array(Text), from: Schema.Int, to: Schema.Int },
  /** Hashes of the folders that the thread worked in or named in a call, and of those above them. */
  FoldersVisited: { thread: ThreadId, folders: Schema.Array(Text) },
  /** A folder was a worktree of `project`. `threads` are those that told of it, or worked there. */
  WorktreePlaced: { threads: Schema.Array(Text), folder: Text, project: Text },
  /** How a file, read up to `offset`, stands to the other copies of its transcript. */
  ThreadCompared: {
    thread: ThreadId,
    offset: Schema.Int,
    gone: Flag,
    /** Turns that a better copy also holds. */
    sharedTurns: Schema.Int,
  },
  ThreadUnreadable: { thread: ThreadId, path: Text, cause: Text },
  ThreadUnreadableCleared: { thread: ThreadId },
})
export type ThreadEvent = typeof ThreadEvent.Type
export type ThreadOpened = typeof ThreadEvent.cases.ThreadOpened.Type
export type ThreadMoved = typeof ThreadEvent.cases.ThreadMoved.Type
export type ThreadCompared = typeof ThreadEvent.cases.ThreadCompared.Type
export type WorktreePlaced = typeof ThreadEvent.cases.WorktreePlaced.Type
