import { isAbsolute } from "node:path"
import type { HookName, HookSnag } from "../../events/control-events.ts"
import type { Event } from "../../events/event.ts"
import { sessionHash } from "../../events/ids.ts"
import { text } from "../../events/json.ts"
import { nodeEnvironment, type Variables } from "../../events/platform/environment.ts"
import { exists, jsonFields } from "../../events/platform/files.ts"
import type { RouteSeen } from "../../events/route-events.ts"
import { routeInEffect, surroundingsOf } from "../../pipeline/claude-code/settings/route.ts"

/** A longer path names no file, and would not fit on the worker's command line. */
const MAX_PATH_LENGTH = 4096

export interface HookCall {
  readonly hook: HookName
  readonly transcript?: string | undefined
  readonly snag?: HookSnag | undefined
  /** The route that serves this session. Only a hook can tell, since a transcript does not name the address. */
  readonly routeSeen?: RouteSeen | undefined
  /** Whether a person will see what the hook says, which in `claude -p` nobody does. */
  readonly isSeen: boolean
  readonly wantsSummary: boolean
  readonly presetOverride?: string | undefined
}

const snagOf = (hook: HookName, sent: string, transcript: string | undefined): HookSnag | undefined => {
  if (transcript === undefined) return sent.trim() === "" ? "no_input" : "garbled_input"
  // At SessionStart the transcript is yet to be written.
  return hook === "Stop" && !exists(transcript) ? "missing_transcript" : undefined
}

const routeSeenBy = (hook: HookName, session: string, env: Variables): RouteSeen => ({
  _tag: "RouteSeen",
  sessionHash: sessionHash(session),
  route: routeInEffect(surroundingsOf(env, nodeEnvironment.workingFolder)).route,
  isStart: hook === "SessionStart",
})

/** What Claude Code is asking for, from the text that it sent on stdin and the variables that it set. */
export const hookCallOf = (hook: HookName, sent: string, env: Variables): HookCall => {
  const input = jsonFields(sent)
  const path = text(input.transcript_path) ?? ""
  const transcript = isAbsolute(path) && path.length <= MAX_PATH_LENGTH ? path : undefined
  // Older clients say only how they were started.
  const attended = env.CLAUDE_CODE_SESSION_ATTENDED ?? (env.CLAUDE_CODE_ENTRYPOINT?.startsWith("sdk") ? "0" : "1")
  const session = text(input.session_id)
  return {
    hook,
    transcript,
    snag: snagOf(hook, sent, transcript),
    routeSeen: session === undefined ? undefined : routeSeenBy(hook, session, env),
    isSeen: attended !== "0",
    wantsSummary: hook === "SessionStart" && input.source !== "compact",
    presetOverride: env.VIBESENPAI_PRESET,
  }
}

/** What a hook's run leaves in the log, whether the hook logs it or its worker. */
export const eventsOfRun = ({
  hook,
  snag,
  routeSeen,
}: Pick<HookCall, "hook" | "snag" | "routeSeen">): ReadonlyArray<Event> => [
  { _tag: "HookRan", hook, snag },
  ...(routeSeen ? [routeSeen] : []),
]

export const isDisabled = (): boolean => !["", "0", undefined].includes(nodeEnvironment.variables.VIBESENPAI_DISABLE)
