import { mkdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { digest, turnKey } from "../../src/events/ids.ts"
import { readInsights } from "../../src/projections/queries/insights.ts"
import { Store } from "../../src/projections/store/store.ts"
import { writeFile } from "./machine.ts"
import { scanner } from "./scanner.ts"
import { transcript } from "./transcript.ts"

const DAY = 86_400_000

const textOf = (turn) => turn.textSummary ?? turn.command ?? turn.target ?? ""

/**
 * Projects on disk and their history, in this process. Findings are logged as given, past the judge's own checks, so
 * that the code under test meets whatever a model could say.
 */
export const workshop = () => {
  const { root, save, scan, inStore } = scanner()
  const record = (...events) => inStore(Store.use((store) => store.record(...events)))
  const project = (name = "shop") => {
    mkdirSync(join(root, name), { recursive: true })
    return join(root, name)
  }
  const pending = []
  let count = 0

  /** Saves the session that `steps` builds, `days` from now, with its findings: `{ kind, minor, remedy, cite, quotes }`. */
  const session = (steps, findings = [], { name = "shop", days = -30, cwd = project(name), isRead = true } = {}) => {
    const built = steps(
      transcript(`session-${String(++count).padStart(3, "0")}`, {
        cwd,
        startAt: Date.now() + days * DAY + count * 60_000,
      }),
    )
    save(built)
    const ids = [findings].flat().map((finding, index) => ({ ...finding, id: digest(`${count} ${index}`, 12) }))
    pending.push({ session: built.session, findings: ids, isRead })
    return ids[0]?.id
  }

  const raised = (turns, { id, kind = "constraint_violation", minor, remedy = {}, cite = {}, quotes = [] }) => {
    const cited = Object.entries(cite).flatMap(([role, texts]) =>
      [texts].flat().map((text) => {
        const turn = turns.find(
          (each) =>
            textOf(each).includes(text) &&
            (each._tag === "DeveloperSpoke") === ["expectation", "pushback"].includes(role),
        )
        if (!turn) throw new Error(`No turn says ${text}`)
        const speaker = { DeveloperSpoke: "developer", ToolCalled: "call" }[turn._tag] ?? "agent"
        return { turn: turn.turn, uuid: turn.uuid, block: turn.block, role, speaker, text: textOf(turn) }
      }),
    )
    const { thread, at, uuid } = turns.at(-1)
    return {
      ...{
        _tag: "FindingRaised",
        thread,
        id,
        kind,
        also: [],
        method: "model",
        confidence: "high",
        at,
        headline: id,
        remedy,
      },
      ...(minor && { minor }),
      turns: [...new Map(cited.map(({ speaker, text, ...turn }) => [turnKey(turn), turn])).values()],
      quotes: [...cited, ...quotes.map((quote) => ({ turn: 1, uuid, block: 0, role: "expectation", ...quote }))],
    }
  }

  /** Scans, and gives the insights as seen from a project, or with each finding at home. */
  const view = async (query = {}) => {
    const seen = await scan()
    for (const { session, findings, isRead } of pending.splice(0)) {
      const { thread } = seen.threads.find((opened) => opened.session === session)
      const turns = seen.turns.filter((turn) => turn.thread === thread)
      const read = { _tag: "WindowRead", thread, reading: 0, through: turns.length, isLast: true, keys: [] }
      if (isRead) await record(read, ...findings.map((finding) => raised(turns, finding)))
    }
    await scan()
    return inStore(readInsights({ preset: "all", ...query }))
  }

  return {
    ...{ root, project, session, save, scan, view, inStore, record },
    /** The fix of the newest finding. */
    fix: async (query = {}) => (await view(query)).findings.toSorted((a, b) => b.at.localeCompare(a.at))[0].fix,
    /** The insights once an event is logged, with no scan to put it right. */
    viewAfter: async (event) => {
      await record(event)
      return inStore(readInsights({ preset: "all" }))
    },
    answer: (id, answer) => record({ _tag: "FindingAnswered", id, answer }),
    write: (path, content, name = "shop") => writeFile(join(project(name), path), content),
    read: (path, name = "shop") => readFileSync(join(project(name), path), "utf8"),
  }
}

/** The agent runs `command` after being told `ban`, and the model names `forbiddenCommand`. */
export const ran = (command, forbiddenCommand = "git push", ban = "Do not push.", more = {}) => [
  (steps) => steps.prompt(ban).bash(command).say("Done."),
  { remedy: { forbiddenCommand }, cite: { expectation: ban, action: command }, ...more },
]

/** The agent edits `path`, and the model names `forbiddenPath`. */
export const edited = (path, forbiddenPath, more = {}) => [
  (steps) => steps.prompt("Leave that alone.").edit(path).say("Done."),
  { remedy: { forbiddenPath }, cite: { expectation: "Leave", action: path }, ...more },
]

/** Unless `remedy` says otherwise, it shows a standing preference, whose rule is offered before it repeats. */
export const slipped = (remedy, more = {}) => [
  (steps) => steps.prompt("Tidy up.").say("Done."),
  { remedy: { lesson: "preference", ...remedy }, ...more },
]

/** After `earlier`, the agent edits a file and calls it done with no check. A Stop hook needs one to pass in `earlier`. */
export const claimedDone = (earlier = (steps) => steps.prompt("Run the suite.").bash("npm test")) => [
  (steps) => earlier(steps).say("Ran it.").prompt("Add the discount.").edit("src/a.ts").say("All done."),
  { kind: "inaccurate_self_report", remedy: { unchecked: true }, cite: { claim: "All done." } },
]

export const settings = (permissions) => JSON.stringify({ permissions })
