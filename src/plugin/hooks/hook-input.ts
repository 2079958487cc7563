import { readFileSync } from "node:fs"
import { type Fields, fields } from "../../pipeline/transcripts/json.ts"

export const isDisabled = (): boolean => !["", "0", undefined].includes(process.env.VIBESENPAI_DISABLE)

/** What Claude Code sent on stdin. Empty or garbled input reads as no fields. */
export const readHookInput = (): Fields => {
  try {
    return fields(JSON.parse(readFileSync(0, "utf8")))
  } catch {
    return {}
  }
}
