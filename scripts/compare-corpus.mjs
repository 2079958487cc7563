// Scans each set of a corpus with the built CLI and compares the results with its expected/ folder.
//   node scripts/compare-corpus.mjs <corpus folder>
import { execFileSync } from "node:child_process"
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { basename, join, resolve } from "node:path"
import { cli, scratchEnvironment } from "./scratch.mjs"

const corpus = resolve(process.argv[2] ?? "")
if (!existsSync(join(corpus, "expected"))) throw new Error(`${corpus} has no expected/ folder`)
const scratch = mkdtempSync(join(tmpdir(), "vibesenpai-corpus-"))

const sourceOf = (set) => {
  if (existsSync(join(corpus, set))) return join(corpus, set, "projects")
  execFileSync("tar", ["-xJf", join(corpus, `${set}.tar.xz`), "-C", scratch])
  return join(scratch, set, "projects")
}

const differences = (name, found, expected) => [
  ...expected.filter((item) => !found.includes(item)).map((item) => `${name} missed: ${item}`),
  ...found.filter((item) => !expected.includes(item)).map((item) => `${name} not expected: ${item}`),
  ...found.filter((item, index) => found.indexOf(item) !== index).map((item) => `${name} doubled: ${item}`),
]

const compare = (set) => {
  const expected = JSON.parse(readFileSync(join(corpus, "expected", `${set}.json`), "utf8"))
  const env = scratchEnvironment(join(scratch, `home-${set}`))
  const run = (...args) => execFileSync(process.execPath, [cli, ...args], { env, maxBuffer: 1 << 28 })
  run("scan", "--source", sourceOf(set))
  const { coverage, findings, cacheRebuilds } = JSON.parse(run("insights", "--all", "--preset", "standard", "--json"))
  const ofKind = (kind) => findings.filter((finding) => finding.kind === kind)
  const refusals = ofKind("edit_retry").flatMap(({ turns, target }) =>
    turns.filter(({ role }) => role === "refusal").map(({ uuid }) => `${uuid} ${target}`),
  )
  const repeats = ofKind("repeated_call").map(({ turns }) => turns.map(({ uuid }) => uuid).join())
  const rebuilds = cacheRebuilds.map(({ uuid, tokensWritten }) => `${uuid} ${tokensWritten}`)
  const listed = (entries, describe) => Object.entries(entries).map(describe)
  console.log(
    `${set}: ${coverage.sessions} sessions, ${refusals.length} retried refusals, ${repeats.length} repeated calls, ${rebuilds.length} cache rebuilds`,
  )
  return [
    ...differences(
      "refusal",
      refusals,
      listed(expected.retriedRefusals, ([uuid, { target }]) => `${uuid} ${target}`),
    ),
    ...differences(
      "repeat",
      repeats,
      listed(expected.repeatedCalls, ([, { calls }]) => calls.join()),
    ),
    ...differences(
      "rebuild",
      rebuilds,
      listed(expected.cacheRebuilds, ([uuid, hit]) => `${uuid} ${hit.tokensWritten}`),
    ),
  ]
}

try {
  const problems = readdirSync(join(corpus, "expected")).flatMap((file) => compare(basename(file, ".json")))
  console.log(problems.length === 0 ? "Every set matches exactly." : problems.join("\n"))
  process.exitCode = problems.length === 0 ? 0 : 1
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
