import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { writeBytes } from "../support/corpus.mjs"

export const title = "the size of the judge's requests, and how its work grows with sessions and pastes"

/** At this size a catch-up of 200 sessions fits in one day's budget. */
const CHARACTERS_A_SESSION = 24_000
const MEMORY_MB = 400
const GROWTH = 8

/** Answers that nothing was found, which lets each long session go on to its next window. */
const answerAll = (exchange) => {
  for (const name of readdirSync(exchange).filter((file) => file.endsWith(".request.json"))) {
    const reply = join(exchange, name.replace(".request.", ".reply."))
    if (existsSync(reply)) continue
    const { schema } = JSON.parse(readFileSync(join(exchange, name), "utf8"))
    writeFileSync(reply, JSON.stringify(Object.fromEntries(schema.required.map((list) => [list, []]))))
  }
}

const measureRequests = ({ folder, corpus, product, report }) => {
  const exchange = join(folder, "exchange")
  const printed = (...args) => product.run(args, { usage: false }).stdout
  const logged = (type) =>
    printed("log", "--type", type)
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line))

  product.coldScan(corpus.history().sources)
  printed("config", "set", "judge.catchUp", "10000")
  while (JSON.parse(printed("judge", "run", "--exchange", exchange, "--json")).waiting > 0) answerAll(exchange)

  const requests = [...new Map(logged("RequestPrepared").map((event) => [event.request, event])).values()]
  const sessions = new Set(requests.flatMap(({ threads }) => threads)).size
  const characters = requests.map((request) => request.characters)
  const status = JSON.parse(printed("judge", "status", "--json"))
  report.note(
    `${requests.length} requests for the ${sessions} sessions that have anything to judge, every window counted.`,
  )
  report.note("Instructions and schema are included. No model answers, so no rules are carried between windows.")
  const average = Math.round(characters.reduce((sum, size) => sum + size, 0) / sessions)
  report.row("first stage, average a session", average, "chars", CHARACTERS_A_SESSION)
  report.row("largest request", Math.max(...characters), "chars")
  const heldBack = logged("RequestFailed").filter(({ cause }) => cause === "unredacted")
  report.row("held back by the last redaction check", heldBack.length, "requests", 0)
  report.row("left unread", Math.max(status.sessions.unread, status.troubled.length), "sessions", 0)
}

/** A session in which the developer says each of `prompts`, and the agent replies. */
const saveSession = (source, name, prompts) => {
  const rows = prompts
    .flatMap((prompt) => [
      { role: "user", content: prompt },
      { role: "assistant", content: [{ type: "text", text: "That is done." }] },
    ])
    .map((message, row) => ({
      parentUuid: row === 0 ? null : `${name}-${row - 1}`,
      cwd: "/work/shop",
      sessionId: name,
      type: message.role,
      message: { id: `msg_${name}_${row}`, ...message },
      uuid: `${name}-${row}`,
      timestamp: new Date(Date.UTC(2026, 2, 1, 0, 0, row)).toISOString(),
    }))
  const text = rows.map((row) => `${JSON.stringify(row)}\n`).join("")
  writeBytes(join(source, "shop", `${name}.jsonl`), Buffer.from(text))
}

/** `measure(size)` gives the figures of one run. CPU time is compared, since a run also waits for the disk. */
const reportGrowth = (report, label, size, measure) => {
  const [small, large] = [measure(size / GROWTH), measure(size)]
  report.note(`${label}: ${large.cpu.toFixed(1)} s of CPU time`)
  report.row(`  time / that of 1/${GROWTH} of the input`, large.cpu / small.cpu, "x", GROWTH)
  report.row("  peak memory", large.peakMb, "MB", MEMORY_MB)
}

const measureGrowth = ({ folder, product, report }) => {
  const [source, exchange] = [join(folder, "made", "projects"), join(folder, "made", "exchange")]
  const scanOnly = (save) => {
    rmSync(join(folder, "made"), { recursive: true, force: true })
    save()
    product.coldScan([source])
  }

  reportGrowth(report, "judge run --exchange, writing and then reading 4,000 sessions' requests", 4000, (sessions) => {
    scanOnly(() => {
      for (let session = 0; session < sessions; session++) {
        const ask = (_, round) => `Task ${session}.${round}: ${"mend the total in the cart. ".repeat(40)}`
        saveSession(source, `session-${session}`, Array.from({ length: 1 + (session % 24) }, ask))
      }
    })
    product.run(["config", "set", "judge.catchUp", "5000"])
    const writing = product.run(["judge", "run", "--exchange", exchange])
    answerAll(exchange)
    const reading = product.run(["judge", "run", "--exchange", exchange])
    return { cpu: writing.cpu + reading.cpu, peakMb: Math.max(writing.peakMb, reading.peakMb) }
  })

  reportGrowth(report, "judge preview of a 55 MB paste", 55e6, (bytes) => {
    const line = "2026-03-01 12:00:00 INFO served the order of bob@example.com in 12 ms\n"
    scanOnly(() => saveSession(source, "paste", [`Why is this slow?\n${line.repeat(bytes / line.length)}`]))
    const preview = product.run(["judge", "preview"])
    if (!preview.stdout.includes("Why is this slow?")) throw new Error("the preview did not show the paste")
    return preview
  })
}

export const run = (bench) => {
  measureRequests(bench)
  measureGrowth(bench)
}
