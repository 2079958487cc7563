import * as Effect from "effect/Effect"
import { Job } from "../control-events.ts"
import { type Erasure, ErasureEvent } from "../erasure-events.ts"
import { appendWhole, Disk, errorCode, errorMessage, type OpenFile, withFile } from "../platform/disk.ts"
import { selectEvents } from "../select-events.ts"
import { logFilePath } from "../store-paths.ts"
import { headOf, winnersOf } from "./cursor.ts"
import { type Envelope, encodeCommit, FORMAT_VERSION, holdsOldText, isReadable, SEAL_STREAM } from "./envelope.ts"
import { planErasure } from "./erase.ts"
import { StoreFailed } from "./errors.ts"
import { newId } from "./event-log.ts"
import { oldTextCleaner, type Upcaster, upcast } from "./upcast.ts"

const erasesNothing = ({ sessions, threads, projects, before }: Erasure): boolean =>
  threads === undefined && sessions.length === 0 && projects.length === 0 && before === undefined

/** A marker can be longer than what it hides. Where that would make a commit too long to read, a star stands for it. */
const encodeWithinLimit = (envelope: Envelope, json: string): Buffer => {
  const bytes = encodeCommit(envelope, json)
  return isReadable(bytes) ? bytes : encodeCommit(envelope, json.replace(/\[(?:redacted|email)\]/g, "*"))
}

const copyFiltered = (sealed: OpenFile, successor: OpenFile, upcaster: Upcaster): void => {
  const eachCommit = winnersOf(sealed.read, 0, sealed.size())
  const seals: Array<{ readonly at: number; readonly event: ErasureEvent | undefined }> = []
  const end = eachCommit(({ stream, at, events }) => {
    if (stream === SEAL_STREAM) seals.push({ at, event: selectEvents(ErasureEvent)(events())[0] })
  })
  const seal = seals.at(-1)
  if (seal?.event?._tag !== "LogSealed") throw new Error("a newer release began an erasure; upgrade to finish it")
  const isUpgrade = erasesNothing(seal.event.erase)
  const { leftOf, tombstones } = isUpgrade
    ? { leftOf: (event: unknown) => event, tombstones: [] }
    : planErasure(seal.event.erase, seal.at, eachCommit)
  const clean = end.hasOldText ? oldTextCleaner(upcaster, eachCommit) : upcaster.redact

  let after: string | null = null
  const write = (envelope: Omit<Envelope, "after">, events: ReadonlyArray<unknown>): void => {
    appendWhole(successor, encodeWithinLimit({ ...envelope, after }, JSON.stringify(events)))
    after = envelope.id
  }
  // Emptied commits stay, so that each stream's versions still follow one another.
  eachCommit((commit) => {
    if (commit.stream === SEAL_STREAM) return
    const format = holdsOldText(commit) ? FORMAT_VERSION : commit.format
    write(
      { ...commit, format },
      upcast(commit, upcaster, clean)
        .events()
        .map(leftOf)
        .filter((event) => event !== undefined),
    )
  })
  const fresh = () => ({ format: FORMAT_VERSION, id: newId(), at: seal.at })
  for (const tombstone of tombstones) write({ ...fresh(), stream: "user", version: null }, [tombstone])
  // A running pass may hold erased text in memory. Taking its next version fences it.
  for (const job of Job.literals) {
    const { version, format } = headOf(end, job)
    // An upgrade stops only an earlier release's pass, which would go on writing old text.
    if (version === 0 || (isUpgrade && format >= FORMAT_VERSION)) continue
    const fence = { ...fresh(), format: Math.max(format, FORMAT_VERSION), stream: job, version: version + 1 }
    write(fence, [{ _tag: "PassInterrupted", job }])
  }
}

/** Finishes an erasure. Any number of processes may run it at once, or again after a crash: the first link stands. */
export const writeSuccessor = Effect.fnUntraced(function* (
  home: string,
  sealedFile: number,
  upcaster: Upcaster,
): Effect.fn.Return<void, StoreFailed> {
  const disk = yield* Disk
  const path = logFilePath(home, sealedFile + 1)
  const draft = `${path}.${newId()}.tmp`
  yield* Effect.try({
    try: () => {
      try {
        withFile(disk.open(logFilePath(home, sealedFile), "read"), (sealed) =>
          withFile(disk.open(draft, "create"), (successor) => {
            copyFiltered(sealed, successor, upcaster)
            successor.sync()
          }),
        )
        disk.link(draft, path)
      } finally {
        disk.remove(draft)
      }
    },
    catch: (error) => new StoreFailed({ home, code: errorCode(error), detail: errorMessage(error) }),
  }).pipe(
    // Either code means that another process finished first.
    Effect.catch((error) => (error.code === "EEXIST" || error.code === "ENOENT" ? Effect.void : Effect.fail(error))),
  )
})
