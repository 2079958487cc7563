import { readdirSync, realpathSync, statSync } from "node:fs"
import { homedir } from "node:os"
import { basename, join, resolve, sep } from "node:path"
import { digest } from "../../events/digest.ts"
import { errorCode, errorMessage } from "../../events/log/disk.ts"

export interface TranscriptFile {
  readonly thread: string
  /** The real path: a file reached by several links is one thread. */
  readonly path: string
  /** Absent for an old subagent file, whose rows alone name its parent. */
  readonly session: string | undefined
  readonly subagent: boolean
  readonly size: number
  readonly modifiedAt: number
}

export interface Discovery {
  readonly files: ReadonlyArray<TranscriptFile>
  readonly unreadable: ReadonlyArray<{ readonly path: string; readonly cause: string }>
}

const NOT_TRANSCRIPTS: ReadonlySet<string> = new Set(["tool-results", "node_modules", ".git"])

export const claudeConfigDirectory = (): string => resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"))

export const defaultSource = (): string => join(claudeConfigDirectory(), "projects")

export const threadId = (realPath: string): string => digest(realPath, 12)

const identify = (path: string): Pick<TranscriptFile, "session" | "subagent"> | undefined => {
  const name = basename(path, ".jsonl")
  const folders = path.split(sep)
  const subagents = folders.lastIndexOf("subagents")
  const parent = subagents > 0 ? folders[subagents - 1] : undefined
  if (name.startsWith("agent-")) return { session: parent, subagent: true }
  // Beside a session's subagents lie sidecars, such as a workflow's journal.
  return parent !== undefined && folders.length - subagents <= 4 && /\d/.test(parent)
    ? undefined
    : { session: name, subagent: false }
}

/** Finds every transcript under the sources, following links. Only a source that is missing goes unreported. */
export const discover = (sources: ReadonlyArray<string>): Discovery => {
  const visited = new Set<string>()
  const files: Array<TranscriptFile> = []
  const unreadable: Array<Discovery["unreadable"][number]> = []

  const visit = (found: string, mayBeLink: boolean): void => {
    try {
      const path = mayBeLink ? realpathSync.native(found) : found
      if (visited.has(path)) return
      visited.add(path)
      const stats = statSync(path)
      if (stats.isDirectory()) {
        for (const child of readdirSync(path, { withFileTypes: true })) {
          const mayHoldTranscripts = child.isFile() ? child.name.endsWith(".jsonl") : !NOT_TRANSCRIPTS.has(child.name)
          if (mayHoldTranscripts) visit(join(path, child.name), child.isSymbolicLink())
        }
      } else if (stats.isFile() && found.endsWith(".jsonl")) {
        const identity = identify(path)
        const modifiedAt = Math.floor(stats.mtimeMs)
        if (identity) files.push({ thread: threadId(path), path, ...identity, size: stats.size, modifiedAt })
      }
    } catch (error) {
      const isBrokenLink = mayBeLink && found.endsWith(".jsonl")
      if (errorCode(error) !== "ENOENT" || isBrokenLink) unreadable.push({ path: found, cause: errorMessage(error) })
    }
  }

  for (const source of sources) visit(resolve(source), true)
  return { files, unreadable }
}
