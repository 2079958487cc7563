import { nodeEnvironment } from "../../events/platform/environment.ts"

/** Added to a process's variables, it says that what it and its children write is read inside Claude Code. */
export const IN_SESSION = { VIBESENPAI_IN_SESSION: "1" }

export const isInSession = (): boolean => nodeEnvironment.variables.VIBESENPAI_IN_SESSION === "1"
