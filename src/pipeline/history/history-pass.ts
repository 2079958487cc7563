import { lstatSync } from "node:fs"
import { dirname } from "node:path"
import * as Effect from "effect/Effect"
import type { Event } from "../../events/event.ts"
import type { SessionId, ThreadId } from "../../events/ids.ts"
import { pathWithin } from "../../events/paths.ts"
import { errorCode } from "../../events/platform/disk.ts"
import { type Entry, entryKey, type ReadPosition } from "../../events/transcript-events.ts"
import { hitsProjection } from "../../projections/findings/hits.ts"
import { setupProjection } from "../../projections/fixes/setup.ts"
import { judgeProgressProjection } from "../../projections/jobs/progress.ts"
import { type Catalog, catalogProjection } from "../../projections/sessions/catalog.ts"
import { projectsVisited, sessionsOf } from "../../projections/sessions/sessions.ts"
import { entriesIn, threadEntries } from "../../projections/sessions/thread-entries.ts"
import { settingsOf } from "../../projections/status/settings.ts"
import { statusProjection } from "../../projections/status/status.ts"
import { Store } from "../../projections/store/store.ts"
import { projectFileChanges, userFileChanges } from "../claude-code/instructions/agent-files.ts"
import {
  claudeConfigDirectory,
  type Discovery,
  defaultSource,
  discover,
  type TranscriptFile,
  threadId,
} from "../claude-code/transcripts/discover.ts"
import { PARSER_VERSION } from "../claude-code/transcripts/parser.ts"
import type { Lease } from "../supervise/lease.ts"
import { type Batch, batchesOf } from "./batches.ts"
import { compareCopies } from "./compare-copies.ts"
import { forgottenBy } from "./forgotten.ts"
import { requestIn } from "./label-hits.ts"
import { misquoteCorrector } from "./misquoted-findings.ts"
import { placeWorktrees } from "./place-worktrees.ts"
import type { ReadJob } from "./read-thread.ts"
import { type Reader, readersFor } from "./readers.ts"
import { DETECTORS_VERSION, type KnownHits, makeThreadChecker } from "./thread-checker.ts"

export interface ScanProgress {
  readonly files: number
  readonly totalFiles: number
  readonly bytes: number
  readonly totalBytes: number
}

export interface ScanOptions {
  readonly sources: ReadonlyArray<string>
  /** The built reader thread. Without it the pass uses one core, as it should in the background. */
  readonly workerScript?: string | undefined
  readonly onProgress?: (progress: ScanProgress) => void
}

const isUpToDate = (file: TranscriptFile, position: ReadPosition | undefined): boolean =>
  position?.size === file.size && position.modifiedAt === file.modifiedAt && position.parser === PARSER_VERSION

const knownHits = Effect.fnUntraced(function* (thread: ThreadId) {
  const hits = (yield* (yield* Store).read(hitsProjection)).threads.get(thread)
  const findings = Array.from(hits?.findings.values() ?? [], ({ raised }) => raised)
  return {
    findings: findings.filter(({ method }) => method === "free"),
    rebuilds: [...(hits?.rebuilds.values() ?? [])],
  } satisfies KnownHits
})

const jobFor = Effect.fnUntraced(function* (file: TranscriptFile, catalog: Catalog) {
  const opened = catalog.threads.get(file.thread)
  const position = catalog.readings.get(file.thread)?.position
  const visits = catalog.visits.get(file.thread)
  if (!opened)
    return { file, opened, position, visits, logged: [], known: { findings: [], rebuilds: [] } } satisfies ReadJob
  const logged = yield* threadEntries(file.thread, "current")
  return { file, opened, position, visits, logged, known: yield* knownHits(file.thread) } satisfies ReadJob
})

/** A subagent never hears the developer, so its finding quotes the prompt that its parent was working on. */
const withParentsRequest = Effect.fnUntraced(function* (
  event: Event,
  { session, path }: { readonly session: SessionId | undefined; readonly path: string },
  catalog: Catalog,
) {
  if (event._tag !== "FindingRaised" || event.quotes.length > 0) return event
  const named = [...catalog.threads.values()].filter((thread) => thread.session === session && !thread.subagent)
  const parent = named.find((thread) => pathWithin(dirname(thread.path), path) !== undefined) ?? named.at(-1)
  const entries = parent ? yield* threadEntries(parent.thread, "every") : []
  return { ...event, quotes: requestIn(entries.filter(({ at }) => at <= event.at)) }
})

/** The findings that may quote a thread as an older parser read it. */
const findingsAtRisk = Effect.fnUntraced(function* ({ opened, position }: ReadJob) {
  if (!opened || opened.subagent || position?.parser === PARSER_VERSION) return []
  const store = yield* Store
  const [catalog, hits] = [yield* store.read(catalogProjection), yield* store.read(hitsProjection)]
  return [...hits.threads]
    .filter(([thread]) => catalog.threads.get(thread)?.session === opened.session)
    .flatMap(([, ofThread]) => Array.from(ofThread.findings.values(), ({ raised }) => raised))
})

const entriesOf = (batches: ReadonlyArray<Batch>): ReadonlyArray<Entry> => {
  const entries = batches.flatMap(({ entriesJson }) =>
    entriesIn(JSON.parse(`[${new TextDecoder().decode(entriesJson)}]`)),
  )
  return [...new Map(entries.map((entry) => [entryKey(entry), entry])).values()]
}

const isDeleted = (path: string): boolean => {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) === undefined
  } catch (error) {
    return errorCode(error) === "ENOTDIR"
  }
}

/** A warning stands until its file has been read or deleted: a pass over other sources says nothing about it. */
const reportUnreadable = (
  { unreadable, reached }: Omit<Discovery, "files">,
  catalog: Catalog,
): ReadonlyArray<Event> => {
  const paths = new Set(unreadable.map(({ path }) => path))
  return [
    ...unreadable
      .filter(({ path, cause }) => catalog.unreadable.get(threadId(path))?.cause !== cause)
      .map(({ path, cause }): Event => ({ _tag: "ThreadUnreadable", thread: threadId(path), path, cause })),
    ...[...catalog.unreadable.values()]
      .filter(({ path }) => !paths.has(path) && (reached.has(path) || isDeleted(path)))
      .map(({ thread }): Event => ({ _tag: "ThreadUnreadableCleared", thread })),
  ]
}

/** Newer checks run over the logged turns, so they reach sessions whose transcripts are gone. */
const recheckOutdated = Effect.fnUntraced(function* (lease: Lease, catalog: Catalog) {
  for (const { thread, position } of [...catalog.readings.values()]) {
    if (position.detectors >= DETECTORS_VERSION) continue
    const checker = makeThreadChecker(yield* knownHits(thread))
    const hits = [...(yield* threadEntries(thread, "current")).flatMap(checker.add), ...checker.finish()]
    const mark = () =>
      ({ _tag: "ThreadRead", thread, position: { ...position, detectors: DETECTORS_VERSION } }) as const
    for (const { events } of batchesOf([], hits, { opening: [], unmoved: mark, reached: mark })) {
      yield* lease.append({ events })
    }
  }
})

/** The user's own settings are read only along with the user's own history. */
const readAgentFiles = Effect.fnUntraced(function* (lease: Lease, sources: ReadonlyArray<string>) {
  const store = yield* Store
  const setup = yield* store.read(setupProjection)
  const projects = new Set(sessionsOf(yield* store.read(catalogProjection)).all.flatMap(projectsVisited))
  const changes = [
    ...(sources.includes(defaultSource()) ? userFileChanges(setup, claudeConfigDirectory()) : []),
    ...[...projects].flatMap((project) => projectFileChanges(setup, project)),
  ]
  for (const event of changes) yield* lease.append({ events: [event] })
})

/** Reads whatever is new under the sources into the log, with the free checks' hits. Gives how much it read. */
export const historyPass = Effect.fnUntraced(function* (lease: Lease, options: ScanOptions) {
  const store = yield* Store
  // These are loaded now so that this pass's commits fold into them as they are written.
  yield* store.read(hitsProjection)
  yield* store.read(setupProjection)
  yield* store.read(judgeProgressProjection)
  const catalog = yield* store.read(catalogProjection)
  yield* recheckOutdated(lease, catalog)

  const { files, unreadable, reached } = discover(options.sources)
  const due = files
    .filter((file) => !isUpToDate(file, catalog.readings.get(file.thread)?.position))
    .sort((a, b) => b.modifiedAt - a.modifiedAt || b.size - a.size)
  const unread = ({ thread, size }: TranscriptFile): number =>
    Math.max(0, size - (catalog.readings.get(thread)?.position.offset ?? 0))
  const totalBytes = due.reduce((sum, file) => sum + unread(file), 0)
  let progress: ScanProgress = { files: 0, totalFiles: due.length, bytes: 0, totalBytes }
  const failures = [...unreadable]

  const readAll = Effect.fnUntraced(function* (reader: Reader, waiting: Iterator<TranscriptFile, undefined>) {
    for (let file = waiting.next().value; file; file = waiting.next().value) {
      const [bytes, { thread, session, path }] = [unread(file), file]
      const commit = Effect.fnUntraced(function* (
        { entriesJson, events }: Batch,
        correct = (event: Event): Event => event,
      ) {
        const [first] = events
        if (first?._tag === "ThreadUnreadable") return void failures.push(first)
        const parent =
          session ?? catalog.threads.get(thread)?.session ?? (first && "session" in first ? first.session : undefined)
        const labelled = yield* Effect.forEach(events, (event) =>
          withParentsRequest(event, { session: parent, path }, catalog),
        )
        yield* lease.append({ entriesJson, events: labelled.map(correct) })
      })
      const job = yield* jobFor(file, catalog)
      const atRisk = yield* findingsAtRisk(job)
      if (atRisk.length === 0) yield* reader(job, commit)
      else {
        // The corrections go first: once the new reading is logged, nothing says that they are still due.
        const batches: Array<Batch> = []
        yield* reader(job, (batch) => Effect.sync(() => void batches.push(batch)))
        const correctionOf = misquoteCorrector(job.logged, entriesOf(batches))
        for (const event of atRisk.flatMap((finding) => correctionOf(finding) ?? []))
          yield* lease.append({ events: [event] })
        for (const batch of batches)
          yield* commit(batch, (event: Event) => (event._tag === "FindingRaised" && correctionOf(event)) || event)
      }
      progress = { ...progress, files: progress.files + 1, bytes: progress.bytes + bytes }
      options.onProgress?.(progress)
    }
  })

  const work = { files: due.length, bytes: totalBytes }
  const readers = yield* readersFor(work, options.workerScript, forgottenBy(catalog.forgotten))
  // Parents first, for their prompts.
  for (const subagents of [false, true]) {
    const waiting = due.filter((file) => file.subagent === subagents).values()
    yield* Effect.forEach(readers, (reader) => readAll(reader, waiting), { concurrency: "unbounded", discard: true })
  }
  const read = yield* store.read(catalogProjection)
  const conclusions = [
    ...reportUnreadable({ unreadable: failures, reached }, read),
    ...placeWorktrees(read, settingsOf(yield* store.read(statusProjection))["judge.exclude"]),
    ...(yield* compareCopies(read)),
  ]
  for (const event of conclusions) yield* lease.append({ events: [event] })
  yield* readAgentFiles(lease, options.sources)
  return { transcripts: files.length, filesRead: due.length, bytesRead: totalBytes }
}, Effect.scoped)
