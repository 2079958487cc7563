import { availableParallelism } from "node:os"
import { MessageChannel, Worker } from "node:worker_threads"
import * as Effect from "effect/Effect"
import * as Queue from "effect/Queue"
import type * as Scope from "effect/Scope"
import type { Batch } from "./batches.ts"
import type { Forgotten } from "./forgotten.ts"
import { makeFileReader, type ReadJob } from "./read-files.ts"

/** Reads some files, handing over each batch in order. */
export type Reader = <E, R>(
  jobs: ReadonlyArray<ReadJob>,
  commit: (batch: Batch) => Effect.Effect<void, E, R>,
) => Effect.Effect<void, E, R>

/** A worker has its next files waiting while the main thread is busy with its own. */
const LANES_PER_WORKER = 3
/** Below this, starting a thread costs more than it saves. */
const BYTES_PER_WORKER = 40_000_000
/** Each thread has its own heap, and memory matters more than a fourth core. */
const MAX_WORKERS = 2

const nextTick = Effect.callback<void>((resume) => void setImmediate(() => resume(Effect.void)))

const readerInThisThread = (readFiles: ReturnType<typeof makeFileReader>): Reader =>
  Effect.fnUntraced(function* (jobs, commit) {
    // An effect that fails is abandoned, not unwound, so the loop alone would leave the file open.
    const batches = yield* Effect.acquireRelease(
      Effect.sync(() => readFiles(jobs)),
      (reading) => Effect.sync(() => reading.return(undefined)),
    )
    for (const batch of batches) {
      yield* commit(batch)
      // Lets heartbeats and the workers' messages through.
      yield* nextTick
    }
  }, Effect.scoped)

const readersInWorker = Effect.fnUntraced(function* (
  script: string,
  forgotten: Forgotten,
): Effect.fn.Return<ReadonlyArray<Reader>, never, Scope.Scope> {
  const worker = yield* Effect.acquireRelease(
    Effect.sync(() => new Worker(script, { workerData: forgotten })),
    (started) => Effect.sync(() => void started.terminate()),
  )
  const openLane = Effect.gen(function* () {
    const messages = yield* Queue.unbounded<Batch | Error | null>()
    const { port1: lane, port2 } = new MessageChannel()
    yield* Effect.addFinalizer(() => Effect.sync(() => lane.close()))
    lane.on("message", (batch: Batch | null) => Queue.offerUnsafe(messages, batch))
    worker.on("error", (error: Error) => Queue.offerUnsafe(messages, error))
    worker.postMessage(port2, [port2])
    const reader: Reader = Effect.fnUntraced(function* (jobs, commit) {
      lane.postMessage(jobs)
      for (let next = yield* Queue.take(messages); next !== null; next = yield* Queue.take(messages)) {
        yield* next instanceof Error ? Effect.die(next) : commit(next)
      }
    })
    return reader
  })
  return yield* Effect.replicateEffect(openLane, LANES_PER_WORKER)
})

/** As many readers as the work is worth. Without the built `script` there is only the one in this thread. */
export const readersFor = Effect.fnUntraced(function* (
  work: { readonly files: number; readonly bytes: number },
  script: string | undefined,
  forgotten: Forgotten,
): Effect.fn.Return<ReadonlyArray<Reader>, never, Scope.Scope> {
  const spareCores = availableParallelism() - 1
  const workers = Math.floor(Math.min(MAX_WORKERS, spareCores, work.files - 1, work.bytes / BYTES_PER_WORKER))
  const ownReader = readerInThisThread(makeFileReader(forgotten))
  if (script === undefined || workers < 1) return [ownReader]
  const inWorkers = yield* Effect.replicateEffect(readersInWorker(script, forgotten), workers)
  return [...inWorkers.flat(), ownReader]
})
