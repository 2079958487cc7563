import { nodeEnvironment } from "../../events/platform/environment.ts"

/** Says that what this process and its children write is read inside Claude Code. */
export const speakInSession = (): void => {
  process.env.VIBESENPAI_IN_SESSION = "1"
}

export const isInSession = (): boolean => nodeEnvironment.variables.VIBESENPAI_IN_SESSION === "1"
