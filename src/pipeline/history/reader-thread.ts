// The entry point of a worker thread. Each lane has its own port, and `null` follows the last batch of its jobs.
import { type MessagePort, parentPort, workerData } from "node:worker_threads"
import { makeFileReader, type ReadJob } from "./read-files.ts"

const readFiles = makeFileReader(workerData)

parentPort?.on("message", (lane: MessagePort) => {
  lane.on("message", (jobs: ReadonlyArray<ReadJob>) => {
    for (const batch of readFiles(jobs)) lane.postMessage(batch)
    lane.postMessage(null)
  })
})
