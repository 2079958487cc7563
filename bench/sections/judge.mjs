import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"

export const title = "the size of the judge's first-stage requests"

/** At this size a catch-up of 200 sessions fits in one day's budget. */
const CHARACTERS_A_SESSION = 24_000

/** Answers that nothing was found, which lets each long session go on to its next window. */
const answerAll = (exchange) => {
  for (const name of readdirSync(exchange).filter((file) => file.endsWith(".request.json"))) {
    const reply = join(exchange, name.replace(".request.", ".reply."))
    if (existsSync(reply)) continue
    const { schema } = JSON.parse(readFileSync(join(exchange, name), "utf8"))
    writeFileSync(reply, JSON.stringify(Object.fromEntries(schema.required.map((list) => [list, []]))))
  }
}

export const run = ({ folder, corpus, product, report }) => {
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
