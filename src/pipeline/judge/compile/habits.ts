// What the agent really runs and edits in a project, so that a check speaks of the commands that are used there.
import * as Effect from "effect/Effect"
import type { ThreadId } from "../../../events/ids.ts"
import { commonestFirst } from "../../../projections/collections.ts"
import { maySend } from "../../../projections/jobs/queue.ts"
import { memo } from "../../../projections/memo.ts"
import { threadEntries } from "../../../projections/sessions/thread-entries.ts"
import { commandNames } from "../packet/command-names.ts"
import { sendable } from "../packet/line.ts"
import type { Queue } from "../queue.ts"

const SESSIONS_SAMPLED = 30
const CALLS_PER_SESSION = 300
const MAX_CHECKS = 40
const MAX_OTHER_COMMANDS = 30
const MAX_EXTENSIONS = 12
const MAX_OUTLINE = 100

export interface Habits {
  readonly threads: ReadonlyArray<ThreadId>
  readonly commands: ReadonlyArray<string>
  readonly edits: ReadonlyArray<string>
}

/** Ties go by the alphabet, so that a request does not depend on the order of the calls. */
const ranked = (texts: ReadonlyArray<string>): ReadonlyArray<string> => commonestFirst(texts.toSorted())

/** `conversations` come newest first. Only calls that the pass's route may take are looked at. */
export const readHabits = Effect.fnUntraced(function* (
  { state, scope }: Queue,
  conversations: ReadonlyArray<ThreadId>,
) {
  const sampled = yield* Effect.forEach(conversations.slice(0, SESSIONS_SAMPLED), (thread) =>
    Effect.map(threadEntries(thread, "current"), (entries) =>
      entries
        .filter((entry) => entry._tag === "ToolCalled")
        .filter((call) => (call.role === "shell" || call.role === "edit") && maySend(state, scope, call))
        .slice(-CALLS_PER_SESSION),
    ),
  )
  const calls = sampled.flat()
  const partsOf = memo((command: string) => commandNames(command).names)
  const outlines = ranked(calls.flatMap(({ command }) => (command ? partsOf(command) : []))).filter(
    (outline) => /^[\w.-]+(?: [\w:-]+)*$/.test(outline) && outline !== "shell",
  )
  // A rare way to run the tests matters more than a common way to look around.
  const checks = outlines.filter((outline) => commandNames(outline).namesCheck).slice(0, MAX_CHECKS)
  const others = outlines.filter((outline) => !checks.includes(outline)).slice(0, MAX_OTHER_COMMANDS)
  const extensions = calls.flatMap(
    ({ role, target = "" }) => (role === "edit" && /\.\w{1,10}$/.exec(target)?.[0]) || [],
  )
  return {
    threads: [...new Set(calls.map(({ thread }) => thread))],
    commands: outlines
      .filter((each) => checks.includes(each) || others.includes(each))
      .map((each) => sendable(each, MAX_OUTLINE)),
    edits: ranked(extensions)
      .slice(0, MAX_EXTENSIONS)
      .map((extension) => `**/*${extension}`),
  } satisfies Habits
})
