import type { Finding } from "../../../projections/findings/merge.ts"
import { wasJudged } from "../../../projections/jobs/progress.ts"
import { isNewSince, type Problem } from "../../../projections/problems/attention.ts"
import { labelOf, wordsOf } from "../../../projections/queries/insights.ts"
import { workedIn } from "../../../projections/sessions/sessions.ts"
import { describeRebuilds } from "../../views/coverage.ts"
import { describeRepeats } from "../../views/repeats.ts"
import { counted, grouped } from "../../views/words.ts"
import type { Block, Card, Screen } from "../reply.ts"
import { heading, joined, line, quoted, spaced, titled } from "./blocks.ts"
import { troubleLines } from "./health.ts"
import { paged, projectName, scopeButtons, scopeName, scopeNote, shortDay } from "./lists.ts"
import type { Scene } from "./scene.ts"

const ASSENT_LENGTH = 12

export const ANSWERED = { wrong: "Marked wrong", "not-agent": "Marked not the agent's fault", hide: "Hidden" } as const

export const timesOf = (findings: ReadonlyArray<Finding>): string =>
  describeRepeats({ times: findings.length, sessions: new Set(findings.map(({ sessionId }) => sessionId)).size })

/** A prompt such as "yes" or "go on" says nothing about what then went wrong. */
const isMereAssent = ({ method }: Finding, words: string): boolean => method === "free" && words.length < ASSENT_LENGTH

/** A row leads with the developer's own words, where there are any. It stands for its `repeats` too. */
export const findingCard = (
  scene: Scene,
  finding: Finding,
  mark?: string,
  repeats: ReadonlyArray<Finding> = [finding],
): Card => {
  const said = wordsOf(finding)
  const words = said === null || isMereAssent(finding, said) ? null : said
  const projects = new Set(repeats.map(({ project }) => project)).size
  const place = projects > 1 ? counted(projects, "project") : projectName(finding.project)
  const where = joined(labelOf(finding), scene.project === undefined && place, shortDay(scene, finding.at))
  return {
    type: "card",
    key: `finding ${finding.id}`,
    go: { opened: { type: "finding", id: finding.id } },
    lines: [
      ...(words === null ? [] : [line(quoted(words), "bold", { maxLines: 2 })]),
      line(finding.headline, words === null ? "bold" : "plain", { maxLines: 3 }),
      line(where, "dim", { mark, maxLines: 3 }),
    ],
  }
}

const headingOf = ({ place }: Problem): string =>
  place === "repeats" ? "Keeps happening" : place === "new" ? "New since you last looked" : "The rest, by kind"

const problemBlocks = (scene: Scene, problem: Problem, previous: Problem | undefined): ReadonlyArray<Block> => {
  const { findings, place } = problem
  const fresh = findings.filter((finding) => isNewSince(scene.lastLooks, finding)).length
  const mark = findings.length > 1 ? `${timesOf(findings)}${fresh > 0 ? `, ${grouped(fresh)} new` : ""}` : undefined
  const isOnlyPart = place !== "repeats" && place !== "new" && scene.problems[0] === problem
  const isHeaded = !isOnlyPart && headingOf(problem) !== (previous && headingOf(previous))
  return [...(isHeaded ? [heading(headingOf(problem))] : []), findingCard(scene, findings[0], mark, findings)]
}

const firstRun = ({ history, isRunning }: Scene): ReadonlyArray<Block> => {
  const { finishedAt, holder, launched, failures } = history.status.jobs.history
  if ((holder && isRunning(holder)) || launched) {
    return titled("Reading your history…", [line("Findings will appear here. You can keep working.")])
  }
  if (finishedAt === null && failures.length > 0) return [line("Nothing has been read yet.", "bold")]
  return titled(finishedAt === null ? "Nothing has been read yet." : "No sessions were found.", [
    line("Your sessions are read in the background each time the agent finishes a turn."),
    line("To see a sample now, run `vibesenpai demo` in a shell.", "dim"),
  ])
}

const nothingFound = (scene: Scene): ReadonlyArray<Block> => {
  const { history, project, answered } = scene
  const sessions = history.sessions.all.filter((session) => workedIn(session, project))
  const isJudged = sessions.some((session) => wasJudged(history.judge, session))
  const elsewhere = history.findings.some((finding) => finding.project !== project && !finding.answer)
  const why = history.settings["judge.enabled"] ? "has not read them yet" : "is off"
  return titled(answered.length > 0 ? "You have answered every finding." : "No findings.", [
    ...(isJudged ? [] : [line(`Only the free checks have read these sessions: the judge ${why}. See Health.`)]),
    ...(project !== undefined && elsewhere ? [line("Other projects have some.")] : []),
  ])
}

const answeredScreen = (scene: Scene): Screen => {
  const { items, page, range, buttons } = paged(scene.answered, scene.place.page)
  const cards = items.map((finding) => [findingCard(scene, finding, finding.answer && ANSWERED[finding.answer])])
  return {
    id: `answered ${scene.project} ${page}`,
    body: spaced([
      [
        line(joined(scopeName(scene), `${grouped(scene.answered.length)} answered`, range), "dim"),
        line("Open one to undo your answer.", "dim"),
      ],
      ...cards,
    ]),
    buttons: [
      { key: "answered", label: "Open findings", hotkey: "x", go: { showsAnswered: false, page: 0 } },
      ...buttons,
    ],
  }
}

export const findingsScreen = (scene: Scene): Screen => {
  const { history, problems, answered, place } = scene
  const sessions = history.sessions.all.filter((session) => session.turns > 0 && workedIn(session, scene.project))
  if (sessions.length === 0)
    return { id: "first run", body: spaced([firstRun(scene), troubleLines(scene)]), buttons: [] }
  if (place.showsAnswered && answered.length > 0) return answeredScreen(scene)

  const { items, page, range, buttons } = paged(problems, place.tab === "findings" ? place.page : 0)
  const rebuilds = history.rebuilds.filter(scene.isInScope)
  return {
    id: `findings ${scene.project} ${page}`,
    body: spaced([
      [
        line(joined(scopeName(scene), counted(sessions.length, "session"), range), "dim"),
        ...scopeNote(scene),
        ...troubleLines(scene),
      ],
      problems.length === 0 ? nothingFound(scene) : [],
      ...items.map((problem, index) => problemBlocks(scene, problem, items[index - 1])),
      rebuilds.length > 0 ? [heading("Cache rebuilds, a statistic"), line(describeRebuilds(rebuilds), "dim")] : [],
    ]),
    buttons: [
      ...scopeButtons(scene),
      ...(answered.length > 0
        ? [
            {
              key: "answered",
              label: `Answered (${grouped(answered.length)})`,
              hotkey: "x",
              go: { showsAnswered: true, page: 0 },
            },
          ]
        : []),
      ...buttons,
    ],
  }
}
