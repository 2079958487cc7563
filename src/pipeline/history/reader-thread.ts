import { type MessagePort, parentPort, workerData } from "node:worker_threads"
import type { Forgotten } from "./forgotten.ts"
import { readFile } from "./read-file.ts"
import type { ReadJob } from "./read-thread.ts"

const forgotten: Forgotten = workerData

// The entry point of a worker thread. Each lane has its own port, and `null` ends a job's batches.
parentPort?.on("message", (lane: MessagePort) => {
  lane.on("message", (job: ReadJob) => {
    for (const batch of readFile(job, forgotten)) lane.postMessage(batch)
    lane.postMessage(null)
  })
})
