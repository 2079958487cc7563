import type { ScanProgress } from "../../pipeline/history/history-pass.ts"
import { grouped } from "../views/words.ts"

const QUIET_MS = 400
const CLEAR_LINE = "\r\u001b[K"

/** Shows a long scan's progress on stderr: one line redrawn in a terminal, a line every few seconds elsewhere. */
export const scanProgress = (): { readonly show: (progress: ScanProgress) => void; readonly clear: () => void } => {
  const { stderr } = process
  let nextAt = performance.now() + (stderr.isTTY ? QUIET_MS : 2000)
  let isDrawn = false
  return {
    show: ({ files, totalFiles, bytes, totalBytes }) => {
      if (performance.now() < nextAt) return
      nextAt = performance.now() + (stderr.isTTY ? 100 : 3000)
      const megabytes = `${grouped(bytes / 1e6)} of ${grouped(totalBytes / 1e6)} MB`
      const line = `Reading transcripts: ${grouped(files)} of ${grouped(totalFiles)} files, ${megabytes}`
      isDrawn = stderr.isTTY === true
      stderr.write(isDrawn ? CLEAR_LINE + line : `${line}\n`)
    },
    clear: () => {
      if (isDrawn) stderr.write(CLEAR_LINE)
    },
  }
}
