import type { Event } from "../../events/event.ts"
import type { HookCall } from "./hook-call.ts"

/** What a hook's run leaves in the log, whether the hook logs it or its worker. */
export const eventsOfRun = ({
  hook,
  snag,
  routeSeen,
}: Pick<HookCall, "hook" | "snag" | "routeSeen">): ReadonlyArray<Event> => [
  { _tag: "HookRan", hook, snag },
  ...(routeSeen ? [routeSeen] : []),
]
