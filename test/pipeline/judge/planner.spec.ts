import { rmSync } from "node:fs"
import { expect, it, onTestFinished, vi } from "vitest"
import { nodeDisk } from "../../../src/events/platform/disk.ts"
import { chat, judgedStore } from "../../support/judge-store.ts"

/** Sessions named `s0`, the newest, and so on. One request has room for six, and they are sent one at a time. */
const storeOf = async (count) => {
  const store = judgedStore()
  const paths = Array.from({ length: count }, (_, n) =>
    store.save(chat(`s${n}`, 1, { startAt: Date.UTC(2026, 2, 1, 0, count - n) })),
  )
  await store.scan()
  await store.set("judge.concurrency", 1)
  await store.set("judge.catchUp", count)
  return { ...store, paths }
}

it("a paid pass opens only the transcripts that it is about to send", async () => {
  const { judge } = await storeOf(30)
  const open = vi.spyOn(nodeDisk, "open")
  onTestFinished(() => open.mockRestore())
  const opened = []
  const intercept = () => void opened.push(open.mock.calls.filter(([path]) => path.endsWith(".jsonl")).length)
  await judge({ scan: false, intercept })
  expect(opened).toEqual([6, 12, 18, 24, 30])
})

it("a transcript that is deleted during a pass is not sent, and the others are", async () => {
  const { judge, paths } = await storeOf(12)
  const { newLines } = await judge({ scan: false, intercept: () => rmSync(paths[7], { force: true }) })
  expect(newLines.filter((line) => line.startsWith("ask"))).toEqual(
    [0, 1, 2, 3, 4, 5, 6, 8, 9, 10, 11].map((n) => `ask s${n} 1`),
  )
})

it("an exchange of more windows than a pass holds reads the others again, and sends each turn once", async () => {
  const { judge } = await storeOf(210)
  const { newLines } = await judge({ scan: false, transport: "exchange", route: "exchange" })
  expect(newLines).toEqual(Array.from({ length: 210 }, (_, n) => [`ask s${n} 1`, `reply s${n} 1`]).flat())
})
