import { appendFileSync, closeSync, fstatSync, openSync, readSync, rmSync } from "node:fs"
import { join } from "node:path"
import { cli } from "../../scripts/scratch.mjs"
import { writeBytes } from "../support/corpus.mjs"
import { makeProduct } from "../support/measure.mjs"

export const title = "the two hooks, on the corpus, on ten times the corpus, and during a first scan"

const HOOK = join(cli, "..", "plugin", "scripts", "hook.cjs")
const ROUNDS = 41
/** Each of these rounds waits for a pass. */
const LAUNCHING_ROUNDS = 15
const END_OF_LOG_BYTES = 4096

const sleep = (milliseconds) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds)

const waitFor = (look, what) => {
  for (const end = Date.now() + 60_000; Date.now() < end; sleep(20)) {
    const found = look()
    if (found) return found
  }
  throw new Error(`${what} never came`)
}

/** A user with the judge off and one live session. */
const makeUser = (folder, measure) => {
  const product = makeProduct(folder)
  const { env } = product
  const transcript = join(env.CLAUDE_CONFIG_DIR, "projects", "project", "live.jsonl")
  let turns = 0
  const turn = () => `${JSON.stringify({ type: "user", uuid: `live-${++turns}`, message: { content: "Go on." } })}\n`
  writeBytes(transcript, turn())

  const readLog = (from, bytes) => {
    const file = openSync(join(env.VIBESENPAI_HOME, "events-000001.ndjson"), "r")
    const buffer = Buffer.alloc(bytes)
    const read = readSync(file, buffer, 0, bytes, Math.max(0, from(fstatSync(file).size)))
    closeSync(file)
    return buffer.toString("latin1", 0, read)
  }
  const logSince = (offset) => readLog(() => offset, product.logBytes() - offset)
  const fire = (hook, shows) => {
    const input = JSON.stringify({
      hook_event_name: hook,
      source: "startup",
      session_id: "live",
      transcript_path: transcript,
    })
    const result = measure([HOOK, hook], { env, input, usage: false })
    if (shows.test(result.stdout)) return result
    throw new Error(`the ${hook} hook printed ${JSON.stringify(result.stdout)}`)
  }
  const reset = () => {
    rmSync(env.VIBESENPAI_HOME, { recursive: true, force: true })
    product.run(["judge", "off"])
  }
  const hasFinished = () => readLog((size) => size - END_OF_LOG_BYTES, END_OF_LOG_BYTES).includes('"PassFinished"')

  return {
    ...product,
    fire,
    reset,
    logSince,
    hasFinished,
    transcript,
    withHistory({ sources }) {
      reset()
      product.scan([...sources, transcript])
      // Only the first session has news. Those that are measured open in silence.
      fire("SessionStart", /problems? in /)
      return this
    },
    SessionStart: () => fire("SessionStart", /^$/),
    Stop: () => fire("Stop", /^$/),
    stopThatLaunches: () => {
      appendFileSync(transcript, turn())
      const offset = product.logBytes()
      const result = fire("Stop", /^$/)
      waitFor(() => logSince(offset).includes('"PassFinished"'), "the end of the pass that Stop should start")
      // The worker is still saving its snapshots.
      sleep(300)
      return result
    },
  }
}

/** The worker of a real first pass. It is held still between samples, so that runs with and without it take turns. */
const firstScan = (user, sources) => {
  let pid = 0
  const start = () => {
    user.reset()
    user.run(["config", "set", "sources", ...sources])
    user.fire("SessionStart", /under way/)
    pid = Number(waitFor(() => /"pid":(\d+).*"ThreadRead"/s.exec(user.logSince(0)), "the first scan")[1])
  }
  const during = (hook, shows, tries = 3) => {
    if (tries === 0) throw new Error("the first scan is too short to measure a hook during it")
    if (pid === 0) start()
    process.kill(pid, "SIGCONT")
    sleep(20)
    const result = user.fire(hook, shows)
    if (!user.hasFinished()) return process.kill(pid, "SIGSTOP") && result
    pid = 0
    sleep(1000)
    return during(hook, shows, tries - 1)
  }
  return {
    SessionStart: () => during("SessionStart", /under way|problems? in |^$/),
    Stop: () => during("Stop", /^$/),
    end: () => pid !== 0 && process.kill(pid, "SIGKILL"),
  }
}

export const run = ({ folder, corpus, product, measure, interleaved, report }) => {
  const plain = makeUser(join(folder, "plain"), measure).withHistory(corpus.history())
  const large = makeUser(join(folder, "large"), measure).withHistory(corpus.tenTimes())
  const scan = firstScan(makeUser(join(folder, "scanning"), measure), corpus.tenTimes().sources)
  // A worker left stopped would stay for ever, and Ctrl-C runs no `finally`.
  process.once("exit", scan.end)

  const compare = (name, rounds, contenders) => {
    const runs = interleaved(rounds, { node: product.emptyNode, ...contenders })
    report.row(
      `${name} (${(runs.plain.wall * 1000).toFixed(0)} ms) / node -e 0`,
      runs.plain.wall / runs.node.wall,
      "x",
      3,
    )
    report.row("  at ten times the corpus / that", runs.large.wall / runs.plain.wall, "x", 1.2)
    if (runs.scanning) report.row("  during a first scan / that", runs.scanning.wall / runs.plain.wall, "x", 1.2)
  }
  try {
    for (const hook of ["SessionStart", "Stop"])
      compare(hook, ROUNDS, { plain: plain[hook], large: large[hook], scanning: scan[hook] })
  } finally {
    process.off("exit", scan.end)
    scan.end()
  }
  compare("Stop that starts a pass", LAUNCHING_ROUNDS, { plain: plain.stopThatLaunches, large: large.stopThatLaunches })
}
