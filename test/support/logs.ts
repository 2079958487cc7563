import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { encodeCommit } from "../../src/events/log/envelope.ts"
import { verifyLog } from "../../src/events/log/verify.ts"
import { Disk, nodeDisk } from "../../src/events/platform/disk.ts"
import { logFilePath } from "../../src/events/store-paths.ts"
import { openStore } from "../../src/pipeline/open-store.ts"
import { loggedEvents, logStart } from "../../src/projections/store/logged-events.ts"
import { Store } from "../../src/projections/store/store.ts"
import { memoryDisk } from "./disks.ts"

/** The store of a disk in memory. No such folder exists. */
export const HOME = join(import.meta.dirname, "in-memory")
export const LOG = logFilePath(HOME, 1)

export const setting = (key, value: unknown = true) => ({ _tag: "SettingChanged", key, value })

/** A store as one process has it open. Each call runs to its end; `attempt` gives a Result in place of throwing. */
export const openAs = (disk = nodeDisk, home = HOME, layer = openStore(home)) => {
  const context = Effect.runSync(Effect.context().pipe(Effect.provide(layer), Effect.provideService(Disk, disk)))
  const run = (effect) => Effect.runSync(Effect.provideContext(effect, context))
  const store = run(Store.use(Effect.succeed))
  const events = () => run(Stream.runCollect(loggedEvents)).map(({ event }) => event)
  return {
    ...{ store, run, events },
    attempt: (effect) => run(Effect.result(effect)),
    record: (...recorded) => run(store.record(...recorded)),
    claim: (stream, version, key) => run(store.commit({ stream, version, events: [setting(key)] })),
    keys: () => events().flatMap(({ key }) => key ?? []),
    verify: () => run(Effect.flatMap(logStart, verifyLog)),
  }
}

export const diskHolding = (bytes) => {
  const disk = memoryDisk()
  disk.put(LOG, bytes)
  return disk
}

/** The bytes of a commit. Unless told otherwise it holds one setting, named as the commit is. */
export const commitBytes = ({ id, events = [setting(id)], ...envelope }) =>
  encodeCommit(
    { format: 1, id, stream: "user", version: null, at: 1, after: null, ...envelope },
    JSON.stringify(events),
  )

/** Commits c0, c1… as a lone writer leaves them, one to each stream named. Only "user" has no versions. */
export const serialCommits = (streams) =>
  streams.map((stream, index) => ({
    id: `c${index}`,
    stream,
    version: stream === "user" ? null : streams.slice(0, index + 1).filter((other) => other === stream).length,
    after: index === 0 ? null : `c${index - 1}`,
  }))
