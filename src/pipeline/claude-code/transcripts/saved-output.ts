// Claude Code saves a long output to a file, and leaves only a preview of its start in the transcript.

import { join } from "node:path"
import { count, type Fields, fields, text } from "../../../events/json.ts"
import { fileName } from "../../../events/paths.ts"
import { nodeDisk, withFile } from "../../../events/platform/disk.ts"
import { linkStat } from "../../../events/platform/files.ts"
import { bytesAt } from "../../../events/platform/lines.ts"

const STUB = /<persisted-output>\n[^\n]*? saved to: ([^\n]+)\n+(?:Preview[^\n]*\n)?/
const STUB_END = /(?:\n\.\.\.)?\s*<\/persisted-output>/
/** Far more than is sent, so that a secret of many lines near the end is still seen whole. */
const ENDING_BYTES = 256 * 1024
const PLAIN_NAME = /^\w[\w.-]{0,200}$/

/** The row names the file, but only its name is trusted: it must be a plain file in the session's own folder. */
const savedEnding = (transcript: string, named: string): string | undefined => {
  const name = fileName(named.trim())
  const folder = join(transcript.replace(/\.jsonl$/, ""), "tool-results")
  if (!PLAIN_NAME.test(name)) return undefined
  try {
    const stats = linkStat(join(folder, name))
    if (!stats?.isFile() || !linkStat(folder)?.isDirectory()) return undefined
    const start = Math.max(0, stats.size - ENDING_BYTES)
    const bytes = withFile(nodeDisk.open(join(folder, name), "read"), ({ read }) =>
      bytesAt(read, start, stats.size - start),
    )
    // A line that is cut could begin with half a secret.
    return bytes.toString("utf8", start === 0 ? 0 : bytes.indexOf("\n") + 1)
  } catch {
    return undefined
  }
}

/** The row keeps a second copy of a command's output, which is whole unless it was very long. */
const copyInRow = (row: Fields): string | undefined => {
  const { stdout, persistedOutputSize } = fields(row.toolUseResult)
  const copy = text(stdout)
  return copy && Buffer.byteLength(copy) >= count(persistedOutputSize) ? copy : undefined
}

/** A result's text with the output's real end in the place of a preview, or a plain statement that the end is lost. */
export const withRealEnding = (output: string, transcript: string, wholeRow: () => Fields): string => {
  const stub = STUB.exec(output.slice(0, 5000))
  if (!stub || !/^(?:Exit code \d+\s*)?$/.test(output.slice(0, stub.index))) return output
  const [preview = ""] = output.slice(stub.index + stub[0].length).split(STUB_END, 1)
  // The preview is cut at any byte, so its last line is left out.
  const start = preview.slice(0, preview.lastIndexOf("\n") + 1)
  const ending = savedEnding(transcript, stub[1] ?? "") ?? copyInRow(wholeRow())
  const shown = ending?.startsWith(start) ? ending : `${start}[…]\n${ending ?? "(the end of this output was not kept)"}`
  return output.slice(0, stub.index) + shown
}
