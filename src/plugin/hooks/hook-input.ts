import { readFileSync } from "node:fs"
import { type Fields, fields } from "../../events/json.ts"

export const isDisabled = (): boolean => !["", "0", undefined].includes(process.env.VIBESENPAI_DISABLE)

export const readStdin = (): string => {
  try {
    return readFileSync(0, "utf8")
  } catch {
    return ""
  }
}

/** Empty or garbled input reads as no fields. Trimming also drops the byte-order mark that PowerShell's pipes add. */
export const parseHookInput = (sent: string): Fields => {
  try {
    return fields(JSON.parse(sent.trim()))
  } catch {
    return {}
  }
}
