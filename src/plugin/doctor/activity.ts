import { HookName, type HookSnag, Job } from "../../events/control-events.ts"
import { type Cursor, headOf } from "../../events/log/cursor.ts"
import { FORMAT_VERSION } from "../../events/log/envelope.ts"
import { exists } from "../../events/platform/files.ts"
import type { Processes } from "../../events/platform/processes.ts"
import type { Discovery } from "../../pipeline/claude-code/transcripts/discover.ts"
import { LAUNCH_GRACE_MS } from "../../pipeline/supervise/decide.ts"
import { isHeld, planLimitAt } from "../../projections/status/job-health.ts"
import { settingsOf } from "../../projections/status/settings.ts"
import type { Status } from "../../projections/status/status.ts"
import { hint } from "../hints/hint.ts"
import { howToReinstall } from "../hints/reinstall.ts"
import { isDisabled } from "../hooks/hook-call.ts"
import { JOB_NAMES, jobTrouble } from "../views/job-trouble.ts"
import { counted, shortPath, span } from "../views/words.ts"
import { type Check, checksOf } from "./check.ts"

/** A long turn writes its transcript for hours before Stop fires, so only a wider gap shows that hooks are off. */
const SILENCE_MS = 24 * 3_600_000

const WHY_SILENT =
  "Restart any session that is older than the install. Then check that `disableAllHooks` is not set in Claude Code's settings, and that it starts with `node` on PATH, the same VIBESENPAI_HOME as this shell, and no VIBESENPAI_DISABLE."
const BAD_INPUT = "It carried on without. If that lasts, check that `node` on PATH is not a wrapper that reads stdin."

const SNAGS: Readonly<Record<HookSnag, readonly [met: string, advice: string]>> = {
  no_input: ["was sent nothing on stdin", BAD_INPUT],
  garbled_input: ["was sent garbled input on stdin", BAD_INPUT],
  missing_transcript: [
    "found no transcript for its session",
    "Such a session cannot be read. That is expected with --no-session-persistence; otherwise check that Claude Code can write its projects folder.",
  ],
  damaged_snapshot: ["found a damaged snapshot", "Nothing is lost: it was rebuilt from the log."],
}

/** `lastSessionAt` is when a transcript was last written with the plugin in place; 0 if none was. */
export const checkHooks = ({ lastRuns }: Status, lastSessionAt: number, now: number): ReadonlyArray<Check> => {
  const { ok, warning, problem } = checksOf("hooks")
  if (isDisabled()) return [warning("VIBESENPAI_DISABLE is set, so hooks do nothing.", "Unset it.")]
  const lastRunAt = Math.max(lastRuns.SessionStart?.at ?? 0, lastRuns.Stop?.at ?? 0)
  if (lastSessionAt > lastRunAt + SILENCE_MS) {
    const since = lastRunAt === 0 ? "has ever run" : `has run for ${span(now - lastRunAt)}`
    return [problem(`A session was active ${span(now - lastSessionAt)} ago, but no hook ${since}.`, WHY_SILENT)]
  }
  return HookName.literals.map((hook) => {
    const run = lastRuns[hook]
    if (!run) return ok(`${hook} has not run yet`)
    const ran = `${hook} last ran ${span(now - run.at)} ago`
    return run.snag ? warning(`${ran}, and ${SNAGS[run.snag][0]}.`, SNAGS[run.snag][1]) : ok(ran)
  })
}

export const checkSources = (own: string, added: ReadonlyArray<string>, found: Discovery): ReadonlyArray<Check> => {
  const { ok, warning } = checksOf("sources")
  const places = [own, ...added].map(shortPath).join(", ")
  const [unreadable, ...more] = found.unreadable
  const others = more.length > 0 ? `, nor ${counted(more.length, "other path")}` : ""
  return [
    found.files.length > 0
      ? ok(`${counted(found.files.length, "transcript")} in ${places}`)
      : warning(
          `No transcripts in ${places}.`,
          "If Claude Code keeps them elsewhere, set CLAUDE_CONFIG_DIR as it has it.",
        ),
    ...added
      .filter((source) => !exists(source))
      .map((source) =>
        warning(`There is nothing at ${shortPath(source)}.`, `Mend \`sources\` with ${hint("config set")}.`),
      ),
    ...(unreadable
      ? [
          warning(
            `Cannot read ${shortPath(unreadable.path)} (${unreadable.cause.split(",", 1)[0]})${others}.`,
            `Mend the permissions or the link. ${hint("scan")} names each one.`,
          ),
        ]
      : []),
  ]
}

const RUN_NOW: Readonly<Record<Job, string>> = { history: "scan", judge: "judge run" }

const checkJob = (job: Job, status: Status, cursor: Cursor, processes: Processes, now: number): Check => {
  const { ok, warning, problem } = checksOf("jobs")
  const [name, health] = [JOB_NAMES[job], status.jobs[job]]
  const { holder, launched, finishedAt } = health
  if (headOf(cursor, job).format > FORMAT_VERSION)
    return problem(`${name} was last run by a newer release, so this one leaves it alone.`, "Upgrade vibesenpai.")
  if (job === "judge" && !settingsOf(status)["judge.enabled"]) return ok(`${name} is off`)

  if (holder) {
    const isRunning = processes.isRunning(holder)
    const takeOver = `A later ${job === "judge" ? "Stop " : ""}hook takes over, or ${hint(RUN_NOW[job])} does.`
    if (!isRunning) return warning(`${name} was killed before it finished.`, takeOver)
    return now > holder.deadline
      ? warning(
          `${name} (process ${holder.pid}) is past its deadline, last heard ${span(now - holder.heartbeatAt)} ago.`,
          takeOver,
        )
      : ok(`${name} has been running for ${span(now - holder.startedAt)} (process ${holder.pid})`)
  }
  if (launched && now - launched.at > LAUNCH_GRACE_MS)
    return problem(
      `${name} was launched ${span(now - launched.at)} ago, but its process never began work.`,
      `The plugin's files may be damaged. ${howToReinstall()} ${hint(RUN_NOW[job])} shows any other cause.`,
    )
  const trouble = jobTrouble(job, health, now, "it is turned on again")
  // Waiting for a plan's limit to reset is what it should do, and there is nothing to mend.
  if (trouble && planLimitAt(health, now) && !isHeld(health)) return ok(trouble.replace(/\.$/, ""))
  if (trouble) {
    const step = isHeld(health) ? `run ${hint("judge on")}` : `try it at once with ${hint(RUN_NOW[job])}`
    return problem(trouble, `Mend the cause, then ${step}.`)
  }
  if (job === "judge" && !status.noticeShown) return ok(`${name} waits until a session has shown its notice`)
  return ok(finishedAt === null ? `${name} has not run yet` : `${name} last finished ${span(now - finishedAt)} ago`)
}

export const checkJobs = (status: Status, cursor: Cursor, processes: Processes, now: number): ReadonlyArray<Check> =>
  Job.literals.map((job) => checkJob(job, status, cursor, processes, now))
