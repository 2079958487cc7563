import * as Schema from "effect/Schema"
import { ReadPosition } from "./transcript-events.ts"

const Text = Schema.String
const Flag = Schema.optional(Schema.Literal(true))

export const ThreadEvent = Schema.TaggedUnion({
  /** A later one for the same thread replaces the earlier. */
  ThreadOpened: {
    thread: Text,
    harness: Text,
    path: Text,
    session: Text,
    subagent: Schema.Boolean,
    cwd: Text,
    project: Text,
    /** The top of the worktree that holds `cwd`, where that was on the disk and is not the main checkout. */
    worktree: Schema.optional(Text),
    /** The rows name a git branch, but the folder is not on this disk: `project` may be a subfolder of the real one. */
    repositoryGone: Flag,
    /** `program` until a person types in it. Absent where the rows do not say. */
    driver: Schema.optional(Schema.Literals(["person", "program"])),
  },
  /** Travels in one commit with the entries it covers. `restart` marks the first commit of a reading from byte 0. */
  ThreadRead: { thread: Text, restart: Flag, position: ReadPosition },
  ThreadUnreadable: { thread: Text, path: Text, cause: Text },
  ThreadUnreadableCleared: { thread: Text },
})
export type ThreadEvent = typeof ThreadEvent.Type
export type ThreadOpened = typeof ThreadEvent.cases.ThreadOpened.Type
