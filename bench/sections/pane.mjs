import { join } from "node:path"
import { buildSync } from "esbuild"

export const title = "the pane's data at ten times the corpus"

const TARGET = 8
const ROUNDS = 7
const START = { tab: "findings", all: true, opened: null, page: 0, showsAnswered: false, picked: [], lastLooks: null }

export const run = ({ folder, corpus, product, measure, interleaved, report }) => {
  const draw = (place, action) => {
    const input = JSON.stringify({ _tag: "Draw", place: { ...START, ...place }, action })
    const result = product.run(["pane"], { input, usage: false })
    return { ...result, view: JSON.parse(result.stdout).view }
  }

  /** All projects is the most that the pane can be asked for. */
  const compare = (name) => {
    const { tabs, screens } = draw().view
    const card = screens.findings.body.find(({ type }) => type === "card")
    if (!card) throw new Error("the corpus has no findings to show")
    const answer = (given) => draw({}, { _tag: "Answer", finding: card.go.opened.id, answer: given })
    const { empty, ...runs } = interleaved(ROUNDS, {
      empty: product.emptyNode,
      "opening or refreshing the pane": draw,
      "opening a finding": () => draw(card.go),
      "answering one": () => answer("hide"),
      "undoing that": () => answer("undo"),
    })
    report.note(`${name}: ${tabs[0].label}, ${tabs[1].label}`)
    for (const [label, { wall }] of Object.entries(runs))
      report.row(`  ${label} / node -e 0`, wall / empty.wall, "x", label.startsWith("opening") ? TARGET : undefined)
  }

  const { sessions } = product.coldScan(corpus.tenTimes().sources).scanned.coverage
  compare(`${sessions} sessions, free checks only`)

  const planter = join(folder, "plant-findings.cjs")
  const entryPoints = [join(import.meta.dirname, "..", "support", "plant-findings.ts")]
  buildSync({ entryPoints, outfile: planter, bundle: true, platform: "node", logLevel: "error" })
  measure([planter], { env: product.env, usage: false })
  compare("With a made-up model finding in every other session")
}
