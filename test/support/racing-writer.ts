// Claims versions as fast as it can until it is killed, and reports each commit once the store has acknowledged it.
import { writeSync } from "node:fs"
import * as Effect from "effect/Effect"
import { headOf } from "../../src/events/log/cursor.ts"
import { openStore } from "../../src/pipeline/open-store.ts"
import { statusProjection } from "../../src/projections/status/status.ts"
import { Store } from "../../src/projections/store/store.ts"

const [home, name] = process.argv.slice(2)
const parent = process.ppid

const write = Effect.gen(function* () {
  const store = yield* Store
  for (let count = 0; process.ppid === parent; count++) {
    const stream = ["a", "b", "user"][count % 3]
    const { cursor } = yield* store.viewed(statusProjection)
    const version = stream === "user" ? undefined : headOf(cursor, stream).version + 1
    const key = `${name}-${count}`
    // Long writes are the ones that a kill can tear.
    const events = [{ _tag: "Raced", key, stream, version, padding: "x".repeat(count % 16 === 5 ? 100_000 : 0) }]
    // Gives the others time to claim the same version, however few the cores.
    if (count % 4 === 0) yield* Effect.sleep(1)
    const won = yield* store.commit({ stream, version, events })
    writeSync(1, `${JSON.stringify({ key, won })}\n`)
  }
})

Effect.runPromise(Effect.provide(write, openStore(home)))
