import { appendFileSync, mkdirSync, rmSync, statSync } from "node:fs"
import { dirname, join } from "node:path"
import { historyIn, readBytes, withFreshIds, writeBytes } from "../support/corpus.mjs"

export const title = "ten times the corpus, 10,000 small sessions, one 600 MB transcript"

const MEMORY_MB = 400
const SMALL_SESSION_BYTES = 30_000
const SESSION_FIELD = /"(sessionId|session_id)":"[^"]*"/g

const sessionId = (index) => `00000000-0000-4000-8000-${String(index).padStart(12, "0")}`
const asSession = (text, index) => text.replace(SESSION_FIELD, `"$1":"${sessionId(index)}"`)
const wholeLines = (text, bytes) => text.slice(0, text.lastIndexOf("\n", bytes) + 1)
const mainTranscripts = ({ files }) => files.filter(({ name }) => !/agent-[^\\/]*$/.test(name))

/** Each session is the opening of one of the corpus's. */
const smallSessions = (history, source, count) => {
  const openings = mainTranscripts(history)
    .map(({ name, path }) => ({ project: dirname(name), text: wholeLines(readBytes(path), SMALL_SESSION_BYTES) }))
    .filter(({ text }) => text.includes('"type":"assistant"'))
  if (openings.length === 0) throw new Error("no session in the corpus has a short opening")
  for (let index = 0; index < count; index++) {
    const { project, text } = openings[index % openings.length]
    writeBytes(join(source, project, `${sessionId(index)}.jsonl`), asSession(withFreshIds(text, index), index))
  }
  return historyIn([source])
}

/** The corpus's sessions end to end, as often as it takes. `grow` adds about `bytes` more. */
const longSession = (history, source) => {
  const files = mainTranscripts(history)
  const path = join(source, "project", `${sessionId(0)}.jsonl`)
  mkdirSync(dirname(path), { recursive: true })
  let taken = 0
  const grow = (bytes) => {
    for (let left = bytes; left > bytes / 1000; taken++) {
      const text = readBytes(files[taken % files.length].path)
      const part = wholeLines(text, Math.max(left, text.indexOf("\n")))
      appendFileSync(path, asSession(withFreshIds(part, Math.floor(taken / files.length)), 0), "latin1")
      left -= Math.max(1, part.length)
    }
    return { sources: [source], bytes: statSync(path).size }
  }
  return { grow }
}

export const run = ({ folder, corpus, product, interleaved, report }) => {
  const measured = (label, { wall, peakMb }) =>
    report.row(`${label} (${wall.toFixed(2)} s), peak memory`, peakMb, "MB", MEMORY_MB)

  /** Leaves the large history in the store. `target` is the most that its cold scan may take, in bare loops. */
  const compare = (name, small, large, target) => {
    const runs = interleaved(3, {
      small: () => product.coldScan(small.sources),
      bare: () => product.bareLoop(large.sources),
      large: () => product.coldScan(large.sources),
    })
    const { sessions, turns } = runs.large.scanned.coverage
    const growth = large.bytes / small.bytes
    report.note(`${name}: ${(large.bytes / 1e6).toFixed(0)} MB, ${sessions} sessions, ${turns} turns`)
    const perByte = runs.large.wall / runs.small.wall / growth
    report.row(`  time per byte / that of 1/${growth.toFixed(0)} of the input`, perByte, "x", 1)
    report.row("  cold scan / bare loop, wall time", runs.large.wall / runs.bare.wall, "x", target)
    report.row("  cold scan / bare loop, CPU time", runs.large.cpu / runs.bare.cpu, "x")
    measured("  cold scan", runs.large)
    measured("  scan with nothing new", product.idleScan(large.sources))
    for (const command of ["insights --all", "replay", "verify"])
      measured(`  ${command}`, product.run(command.split(" ")))
    const [{ id }] = JSON.parse(product.run(["insights", "--all", "--json"]).stdout).findings
    for (const command of ["show", "explain"]) measured(`  ${command}`, product.run([command, id]))
  }

  const history = corpus.history()
  compare("Ten times the corpus", history, corpus.tenTimes(), 1)
  measured("  forget everything", product.run(["forget", "--before", "0m", "--yes"]))

  const [few, many] = [1000, 10_000].map((count) => smallSessions(history, join(folder, "small", `${count}`), count))
  compare("Small sessions", few, many, 2.5)
  rmSync(join(folder, "small"), { recursive: true })

  const long = longSession(history, join(folder, "long"))
  compare("One transcript", longSession(history, join(folder, "short")).grow(60e6), long.grow(600e6))
  const grown = product.scan(long.grow(1e6).sources)
  if (grown.scanned.filesRead !== 1) throw new Error("the scan did not read the transcript that grew")
  measured("  scan after 1 MB more", grown)
}
