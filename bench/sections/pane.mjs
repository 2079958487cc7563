import { join } from "node:path"
import { buildSync } from "esbuild"
import { cli } from "../../scripts/scratch.mjs"

export const title = "the pane's data at ten times the corpus"

const TARGET = 8
const ROUNDS = 7
const START = { tab: "findings", all: false, opened: null, page: 0, showsAnswered: false, picked: [], lastLooks: null }

export const run = ({ folder, corpus, product, measure, interleaved, report }) => {
  // A folder with no sessions shows all projects, which is the most that the pane can be asked for.
  const env = { ...product.env, CLAUDE_PROJECT_DIR: folder }
  const script = (name, args, input) =>
    measure([join(cli, "..", "plugin", "scripts", name), ...args], { env, input, usage: false })
  const draw = (place, action) => {
    const result = script("pane.cjs", [], JSON.stringify({ place: { ...START, ...place }, action }))
    return { ...result, ...JSON.parse(result.stdout) }
  }
  const opening = (wanted) => () => {
    const drawn = draw()
    if (Boolean(drawn.isPrepared) === wanted) return drawn
    throw new Error(`the pane's drawing was ${wanted ? "not " : ""}a prepared one`)
  }

  const compare = (name) => {
    const { tabs, screens } = draw().view
    const card = screens.findings.body.find(({ type }) => type === "card")
    if (!card) throw new Error("the corpus has no findings to show")
    const answer = (given) => draw({}, { _tag: "Answer", finding: card.go.opened.id, answer: given })
    const { empty, worker, opened, undone, unprepared, ...others } = interleaved(ROUNDS, {
      empty: product.emptyNode,
      worker: () => script("worker.cjs", [JSON.stringify({ hook: "SessionStart" })]),
      opened: opening(true),
      "opening a finding": () => draw(card.go),
      "answering one": () => answer("hide"),
      undone: () => answer("undo"),
      unprepared: opening(false),
    })
    report.note(`${name}: ${tabs[0].label}, ${tabs[1].label}`)
    report.row("  opening the pane after a pass / node -e 0", opened.wall / empty.wall, "x", TARGET)
    report.row("  opening it with no pass since a change / node -e 0", unprepared.wall / empty.wall, "x", TARGET)
    for (const [label, { wall }] of Object.entries(others)) report.row(`  ${label} / node -e 0`, wall / empty.wall, "x")
  }

  const { sessions } = product.coldScan(corpus.tenTimes().sources).scanned.coverage
  compare(`${sessions} sessions, free checks only`)

  const planter = join(folder, "plant-findings.cjs")
  const entryPoints = [join(import.meta.dirname, "..", "support", "plant-findings.ts")]
  buildSync({ entryPoints, outfile: planter, bundle: true, platform: "node", logLevel: "error" })
  measure([planter], { env, usage: false })
  compare("With a made-up model finding in every other session")
}
