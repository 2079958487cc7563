// Runs the built product's judge over labelled sessions and scores it. docs/evaluation.md explains each figure.
import { execFileSync } from "node:child_process"
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join, resolve } from "node:path"
import { parseArgs } from "node:util"
import { cli } from "../scratch.mjs"
import { HALVES, readLabels, readRows } from "./labels.mjs"
import { renderScores } from "./render.mjs"
import { score } from "./score.mjs"

const USAGE = `npm run eval -- <folder with labels.jsonl> [options]

  --exchange DIR   Call no model: write requests to DIR and take the replies found there
  --save DIR       Keep the model's answers, so that --exchange DIR repeats the run at no cost
  --set KEY=VALUE  A setting for the run, such as judge.model or judge.transport (repeatable)
  --half NAME      Only the ${HALVES.join(" or ")} half of the sessions
  --episodes FILE  Episodes with their rows, to score whether findings are in the right place
  --keep DIR       Work in this new folder and keep it: DIR/store holds the findings
  --json           Print the scores as JSON

Without --exchange it calls a model, and you pay as you do for \`vibesenpai judge run\`.`

const text = { type: "string" }
const OPTIONS = {
  ...{ exchange: text, save: text, half: text, episodes: text, keep: text },
  ...{ set: { ...text, multiple: true }, json: { type: "boolean" }, help: { type: "boolean" } },
}

// npm runs scripts in the package's folder, wherever the command was typed.
const typedPath = (path) => resolve(process.env.INIT_CWD ?? "", path)

const judge = (folder, labels, scratch, { exchange, set = [] }) => {
  const source = join(scratch, "sessions")
  for (const { file } of labels) {
    const subagents = file.replace(/\.jsonl$/, "")
    cpSync(join(folder, file), join(source, file))
    if (existsSync(join(folder, subagents)))
      cpSync(join(folder, subagents), join(source, subagents), { recursive: true })
  }
  // Only the store is swapped: a real transport needs the login of whoever runs this.
  const env = { ...process.env, VIBESENPAI_HOME: join(scratch, "store") }
  const run = (...args) =>
    execFileSync(process.execPath, [cli, ...args], { env, encoding: "utf8", maxBuffer: 1 << 30, stdio: [0, "pipe", 2] })

  for (const setting of [`judge.catchUp=${labels.length}`, ...set]) run("config", "set", ...setting.split(/=(.*)/s, 2))
  run("scan", "--source", source)
  const pass = JSON.parse(run("judge", "run", "--json", ...(exchange ? ["--exchange", typedPath(exchange)] : [])))
  const insights = (...flags) => JSON.parse(run("insights", "--json", ...flags))
  const { coverage, findings } = insights("--all", "--preset", "all")
  // A finding shows its own fix in its own project.
  const projects = [...new Set(findings.map(({ project }) => project))]
  const under = (preset) => projects.flatMap((project) => insights("--project", project, "--preset", preset).findings)
  const events = run("log").trimEnd().split("\n").map(JSON.parse)
  return { source, pass, events, coverage, presets: { core: under("core"), all: under("all") } }
}

const saveAnswers = (folder, events) => {
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  for (const { _tag, request, answer } of events)
    if (_tag === "ModelAnswered") writeFileSync(join(folder, `${request}.reply.json`), answer, { mode: 0o600 })
}

const evaluate = (temporary) => {
  const { values: options, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true })
  if (options.help) return console.log(USAGE)
  if (positionals.length !== 1) throw new Error(USAGE)
  const folder = typedPath(positionals[0])
  const labels = readLabels(folder, options.half)
  const episodes = options.episodes === undefined ? [] : readRows(typedPath(options.episodes))
  const scratch = options.keep === undefined ? temporary : typedPath(options.keep)
  if (scratch !== temporary && existsSync(scratch)) throw new Error(`${scratch} exists. --keep takes a new folder.`)
  const run = judge(folder, labels, scratch, options)
  if (options.save !== undefined) saveAnswers(typedPath(options.save), run.events)
  const scores = score({ labels, episodes, ...run })
  console.log(options.json ? JSON.stringify(scores, null, 2) : renderScores(scores))
}

const temporary = mkdtempSync(join(tmpdir(), "vibesenpai-eval-"))
try {
  evaluate(temporary)
} catch (error) {
  console.error(error.message)
  process.exitCode = 1
} finally {
  rmSync(temporary, { recursive: true, force: true })
}
