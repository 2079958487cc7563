import type { JobHealth } from "../../../projections/status/job-health.ts"
import { describeUnreadFiles } from "../../views/coverage.ts"
import { jobTrouble } from "../../views/job-trouble.ts"
import { counted, grouped, shortId, span } from "../../views/words.ts"
import type { Block, Button, Paragraph, Screen } from "../reply.ts"
import { line, meter, section, spaced } from "./blocks.ts"
import type { Health, PaneContext } from "./context.ts"

const TROUBLED_SHOWN = 3

const troubleOf = (
  { status, settings, now, isRunning }: PaneContext,
  job: "history" | "judge",
): ReadonlyArray<Paragraph> => {
  const health = status.jobs[job]
  const holder = health.holder && isRunning(health.holder) ? health.holder : null
  const trouble = jobTrouble(job, { ...health, holder }, now, "you resume it in Health")
  return trouble && (job === "history" || settings["judge.enabled"]) ? [line(trouble, "bad", { maxLines: 6 })] : []
}

/** A failing job is said wherever its silence could pass for a clean history. */
export const troubleLines = (context: PaneContext): ReadonlyArray<Paragraph> => [
  ...troubleOf(context, "history"),
  ...troubleOf(context, "judge"),
]

const activity = ({ holder, finishedAt }: JobHealth, { now, isRunning }: PaneContext): string => {
  if (holder && !isRunning(holder)) return "Its last pass was killed. The next one takes over."
  if (holder) return `Running for ${span(now - holder.startedAt)}.`
  return finishedAt === null ? "It has not finished a pass yet." : `Last finished ${span(now - finishedAt)} ago.`
}

const historyBlocks = (
  context: PaneContext,
  { sessions, turns, problems }: Health["coverage"],
): ReadonlyArray<Block> => {
  return [
    line(activity(context.status.jobs.history, context)),
    ...troubleOf(context, "history"),
    line(
      `${counted(sessions, "session")} and ${counted(turns, "turn")} read by the free checks, in all projects.`,
      "dim",
    ),
    ...(problems.length > 0 ? [line(describeUnreadFiles(problems.length), "dim")] : []),
  ]
}

export const healthScreen = (context: PaneContext, health: Health): Screen => {
  const { status } = context
  const { judgeNotice } = health
  const { enabled, state, sessions, tokensToday, dailyTokens, tokensNeeded, troubled } = health.judge
  const isSpent = dailyTokens - tokensToday < tokensNeeded
  const canResume = enabled && (state === "held" || troubled.some(({ setAside }) => setAside))
  const judge = [
    line(enabled ? `On. ${activity(status.jobs.judge, context)}` : "Off. Nothing is sent or spent."),
    ...troubleOf(context, "judge"),
    ...(enabled && isSpent ? [line("Too few tokens are left for a pass today. It goes on tomorrow.")] : []),
    // Turning it on counts as having been told.
    ...(enabled ? [] : [line(judgeNotice, "dim")]),
  ]
  const unread = [
    ...troubled
      .slice(0, TROUBLED_SHOWN)
      .map(({ sessionId, cause }) => line(`${shortId(sessionId)}: ${cause}`, "plain", { maxLines: 3 })),
    ...(troubled.length > TROUBLED_SHOWN
      ? [line(`And ${grouped(troubled.length - TROUBLED_SHOWN)} more.`, "dim")]
      : []),
  ]
  const turn = (key: string, label: string, hotkey: string, isOn: boolean): Button => ({
    key,
    label,
    hotkey,
    action: { _tag: "SwitchJudge", isOn },
  })
  return {
    id: "health",
    body: spaced([
      section("History pass", historyBlocks(context, health.coverage)),
      section("Judge", judge),
      [
        meter("Sessions read", sessions.judged, sessions.total),
        ...(sessions.unread > 0 ? [line(`${grouped(sessions.unread)} waiting to be read.`, "dim")] : []),
      ],
      [meter("Tokens today", tokensToday, dailyTokens)],
      section("Sessions the judge could not read", unread),
      enabled ? [line(judgeNotice, "dim")] : [],
    ]),
    buttons: [
      turn("switch", enabled ? "Turn the judge off" : "Turn the judge on", "t", !enabled),
      ...(canResume ? [turn("resume", "Resume", "r", true)] : []),
    ],
  }
}
