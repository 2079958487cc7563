import * as Effect from "effect/Effect"
import type { Disk } from "../../events/platform/disk.ts"
import type { ReadAt } from "../../events/platform/lines.ts"
import type { ScanProgress } from "../../pipeline/history/history-pass.ts"
import { isInSession } from "../hints/session.ts"
import { grouped } from "../views/words.ts"

const QUIET_MS = 400
const CLEAR_LINE = "\r\u001b[K"

export interface Progress<A> {
  readonly show: (progress: A) => void
  readonly clear: () => void
}

/** Shows long work's progress on stderr: one line redrawn in a terminal, a line every few seconds elsewhere. */
const progressLine = <A>(describe: (progress: A) => string): Progress<A> => {
  const { stderr } = process
  let nextAt = performance.now() + (stderr.isTTY ? QUIET_MS : 2000)
  let isDrawn = false
  return {
    show: (progress) => {
      // A session shows the output only once the work is done.
      if (performance.now() < nextAt || isInSession()) return
      nextAt = performance.now() + (stderr.isTTY ? 100 : 3000)
      isDrawn = stderr.isTTY === true
      stderr.write(isDrawn ? CLEAR_LINE + describe(progress) : `${describe(progress)}\n`)
    },
    clear: () => {
      if (isDrawn) stderr.write(CLEAR_LINE)
    },
  }
}

export const scanProgress = (): Progress<ScanProgress> =>
  progressLine(({ files, totalFiles, bytes, totalBytes }) => {
    const megabytes = `${grouped(bytes / 1e6)} of ${grouped(totalBytes / 1e6)} MB`
    return `Reading transcripts: ${grouped(files)} of ${grouped(totalFiles)} files, ${megabytes}`
  })

/**
 * Progress for work that goes through the log several times without a pause. Give the store `disk`, and run each part
 * of the work as a `step`.
 */
export const logProgress = (inner: Disk) => {
  let onRead: ((bytes: number) => void) | undefined
  const disk: Disk = {
    ...inner,
    open: (path, mode) => {
      const file = inner.open(path, mode)
      const read: ReadAt = (into, position) => {
        onRead?.(into.length)
        return file.read(into, position)
      }
      return { ...file, read }
    },
  }
  const step = <A, E, R>(name: string, work: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
    Effect.suspend(() => {
      const line = progressLine((bytes: number) => `${name}: ${grouped(bytes / 1e6)} MB read`)
      let total = 0
      onRead = (bytes) => {
        total += bytes
        line.show(total)
      }
      const finish = Effect.sync(() => {
        onRead = undefined
        line.clear()
      })
      return Effect.ensuring(work, finish)
    })
  return { disk, step }
}
