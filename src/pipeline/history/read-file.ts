import { errorMessage, nodeDisk, type OpenFile } from "../../events/platform/disk.ts"
import type { Batch } from "./batches.ts"
import type { Forgotten } from "./forgotten.ts"
import { type ReadJob, readThread } from "./read-thread.ts"

/** A file that cannot be read costs only the rest of itself: the failure is its last batch. */
export function* readFile(job: ReadJob, forgotten: Forgotten): Generator<Batch> {
  const { thread, path } = job.file
  let file: OpenFile | undefined
  try {
    file = nodeDisk.open(path, "read")
    yield* readThread(job, file.read, forgotten)
  } catch (error) {
    yield { events: [{ _tag: "ThreadUnreadable", thread, path, cause: errorMessage(error) }] }
  } finally {
    file?.close()
  }
}
