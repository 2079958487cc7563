import { join } from "node:path"
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { headOf } from "../../../src/events/log/cursor.ts"
import { nodeDisk } from "../../../src/events/platform/disk.ts"
import { runJudge } from "../../../src/pipeline/judge/judge-pass.ts"
import { claimWhenFree } from "../../../src/pipeline/supervise/run-pass.ts"
import { statusProjection } from "../../../src/projections/status/status.ts"
import { intercepted } from "../../support/disks.ts"
import { scriptedAnswer } from "../../support/judge.ts"
import { chat, DIRECT, judgedStore, modelReplying } from "../../support/judge-store.ts"
import { openAs, setting } from "../../support/logs.ts"

/** The steps of a pass over one session, in order. `after(step, other)` may act as another process at each. */
const stepsOfPass = async (after = (_step, _other) => {}) => {
  const store = judgedStore()
  store.save(chat("one"))
  await store.scan()
  const home = join(store.root, "store")
  const steps = []
  const step = (name) => {
    steps.push(name)
    after(name, openAs(nodeDisk, home))
  }
  let written = []
  const disk = intercepted(nodeDisk, (name, call, args) => {
    const result = call(...args)
    if (name === "append") written = String(args[0]).match(/TokensReserved|ModelAnswered/g) ?? []
    if (name === "sync") for (const tag of written.splice(0)) step(`${tag} synced`)
    return result
  })
  const model = {
    ...modelReplying((request) => {
      step("called")
      return scriptedAnswer(request)
    }),
    offer: () =>
      Effect.as(
        Effect.sync(() => step("planned")),
        "ready",
      ),
  }
  const pass = Effect.flatMap(claimWhenFree("judge", Effect.void), (lease) =>
    runJudge(lease, model, { turns: "everything", route: DIRECT }),
  )
  await store.inStore(Effect.ignore(pass), disk)
  return steps
}

it("a reservation is on disk before its call, and the answer after it", async () => {
  expect(await stepsOfPass()).toEqual(["planned", "TokensReserved synced", "called", "ModelAnswered synced"])
})

describe("no call starts", () => {
  it.for([
    ["judge.enabled", false],
    ["judge.exclude", ["/work/shop"]],
  ])("if %s becomes %j after it was planned", async ([key, value]) => {
    const change = (step, other) => step === "planned" && other.record(setting(key, value))
    expect(await stepsOfPass(change)).toEqual(["planned"])
  })

  it("if the lease is taken while its reservation is being synced", async () => {
    const takeOver = (step, { run, store }) => {
      if (step !== "TokensReserved synced") return
      const version = headOf(run(store.viewed(statusProjection)).cursor, "judge").version + 1
      run(store.commit({ stream: "judge", version, events: [{ _tag: "PassInterrupted", job: "judge" }] }))
    }
    expect(await stepsOfPass(takeOver)).toEqual(["planned", "TokensReserved synced"])
  })
})
