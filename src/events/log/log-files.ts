import { join } from "node:path"
import { type Disk, errorCode } from "../platform/disk.ts"
import { parseLogName, snapshotsPath } from "../store-paths.ts"

const namesIn = (disk: Disk, directory: string): ReadonlyArray<string> => {
  try {
    return disk.list(directory)
  } catch (error) {
    if (errorCode(error) === "ENOENT") return []
    throw error
  }
}

/** The number of the current log file; 0 when there is none. */
export const newestFile = (disk: Disk, home: string): number =>
  Math.max(
    0,
    ...namesIn(disk, home)
      .map(parseLogName)
      .map((name) => (name && !name.draft ? name.file : 0)),
  )

const clearSnapshots = (disk: Disk, folder: string): void => {
  const clear = (): number => namesIn(disk, folder).map((name) => disk.remove(join(folder, name))).length
  if (clear() === 0) return
  // Again, since a running process may have renamed its draft between the listing and the removal.
  clear()
  disk.syncDirectory(folder)
}

/** Removes all that is older than the newest file. The old logs go last: while one is there, this is run again. */
export const removeLeftovers = (disk: Disk, home: string, newest: number): void => {
  const leftovers = namesIn(disk, home).filter((name) => {
    const parsed = parseLogName(name)
    return parsed && parsed.file < (parsed.draft ? newest + 1 : newest)
  })
  if (leftovers.length === 0) return
  disk.syncDirectory(home)
  clearSnapshots(disk, snapshotsPath(home))
  for (const name of leftovers) disk.remove(join(home, name))
  disk.syncDirectory(home)
}
