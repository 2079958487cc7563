import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { historyPass } from "../../pipeline/history/history-pass.ts"
import { claimWhenFree, runPass } from "../../pipeline/supervise/run-pass.ts"
import { openStore } from "../../projections/open-store.ts"
import { SAMPLE_SESSIONS } from "./sample.ts"
import { sampleTranscript } from "./sample-transcript.ts"

const scanSample = Effect.fnUntraced(function* (folder: string) {
  const now = yield* Clock.currentTimeMillis
  for (const session of SAMPLE_SESSIONS)
    writeFileSync(join(folder, `${session.id}.jsonl`), sampleTranscript(session, now))
  const lease = yield* claimWhenFree("history", Effect.void)
  yield* runPass("history", lease, historyPass(lease, { sources: [folder] }))
})

/** Runs `use` against a scratch store that holds the sample, and removes it afterwards. */
export const withDemoStore = <A, E, R>(use: Effect.Effect<A, E, R>) =>
  Effect.acquireUseRelease(
    Effect.sync(() => mkdtempSync(join(tmpdir(), "vibesenpai-demo-"))),
    (folder) =>
      Effect.andThen(scanSample(folder), use).pipe(Effect.provide(openStore(join(folder, "store")), { local: true })),
    (folder) => Effect.sync(() => rmSync(folder, { recursive: true, force: true })),
  )
