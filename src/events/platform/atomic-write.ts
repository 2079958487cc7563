// The one way to replace a file: fill a draft, then rename it, so that a reader finds the old file or the new one.
//   writeAtomically(path, text)                  a file that only this user can read; its folder is made if need be
//   writeAtomically(path, text, { isWanted })    gives false, and changes nothing, if `isWanted` says no
// It throws Node's own errors. A draft never stays: one that a killed process left goes when a later process writes
// in the same folder.

import { randomUUID } from "node:crypto"
import * as fs from "node:fs"
import { dirname, join } from "node:path"
import { entriesAt, linkStat, makeFolder, move, remove } from "./files.ts"
import { nodeProcesses } from "./processes.ts"

interface WriteOptions {
  /** The mode of the new file, less the umask. */
  readonly mode?: number
  /** A file whose exact mode the new one takes, and its owner too if we are root. */
  readonly like?: fs.Stats | undefined
  /** Whether the content must be on the disk before the rename. */
  readonly sync?: boolean
  /**
   * Asked when the draft exists but is still empty, and again just before the rename. So another process can stop the
   * write for certain: it makes the answer no, and then removes any draft.
   */
  readonly isWanted?: () => boolean
  /** Holds the draft in place of the file's own folder. It is never made here, so removing it stops the write. */
  readonly draftFolder?: string
}

const DRAFT_NAME = /^\.vibesenpai-draft-(\d+)-[\w-]+\.tmp$/

/** Each folder is listed once, so that writing many files into it costs no more than their number. */
const sweptFolders = new Set<string>()

const removeAbandonedDrafts = (folder: string): void => {
  if (sweptFolders.has(folder)) return
  sweptFolders.add(folder)
  for (const { name } of entriesAt(folder)) {
    const pid = DRAFT_NAME.exec(name)?.[1]
    if (pid === undefined || nodeProcesses.isRunning({ pid: Number(pid) })) continue
    // A shared folder may hold another user's, which only they can remove.
    if (linkStat(join(folder, name))?.uid === (process.getuid?.() ?? 0)) remove(join(folder, name))
  }
}

export const writeAtomically = (path: string, content: string | Uint8Array, options: WriteOptions = {}): boolean => {
  const { mode = 0o600, like, sync = false, isWanted = () => true, draftFolder = dirname(path) } = options
  if (options.draftFolder === undefined) makeFolder(draftFolder)
  removeAbandonedDrafts(draftFolder)
  const draft = join(draftFolder, `.vibesenpai-draft-${process.pid}-${randomUUID()}.tmp`)
  const descriptor = fs.openSync(draft, "wx", like ? 0o600 : mode)
  try {
    try {
      if (!isWanted()) return false
      fs.writeFileSync(descriptor, content)
      if (like && process.getuid?.() === 0) fs.fchownSync(descriptor, like.uid, like.gid)
      if (like) fs.fchmodSync(descriptor, like.mode)
      if (sync) fs.fsyncSync(descriptor)
    } finally {
      fs.closeSync(descriptor)
    }
    if (!isWanted()) return false
    move(draft, path)
    return true
  } finally {
    if (fs.existsSync(draft)) remove(draft)
  }
}
