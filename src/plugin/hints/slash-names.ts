/** The commands that can be typed in a session, each as `/vibesenpai:NAME`. */
export const SLASH_NAMES = [
  "insights",
  "rules",
  "show",
  "answer",
  "fixes",
  "fix",
  "report",
  "judge",
  "config",
  "doctor",
  "forget",
  "scan",
  "demo",
] as const
