import * as Schema from "effect/Schema"
import { AnnouncedVerdict, ControlEvent, HookSnag, NOTICE_SHOWN, SettingValue } from "../../events/control-events.ts"
import { selectEvents } from "../../events/select-events.ts"
import type { Projection } from "../projection.ts"
import { evolveJob, idleJob, JobHealth } from "./job-health.ts"

const Text = Schema.String

const DAYS_KEPT = 31
const VERDICTS_KEPT = 128
const OPEN_RESERVATIONS_KEPT = 64

const HookRun = Schema.NullOr(Schema.Struct({ at: Schema.Int, snag: Schema.NullOr(HookSnag) }))

/** All that a hook reads. Its size does not grow with the history. */
export const Status = Schema.Struct({
  jobs: Schema.Struct({ history: JobHealth, judge: JobHealth }),
  lastRuns: Schema.Struct({ SessionStart: HookRun, Stop: HookRun }),
  announcedThrough: Schema.Int,
  verdictsAnnounced: Schema.Array(AnnouncedVerdict),
  settings: Schema.Record(Text, SettingValue),
  /** An earlier edition does not count, since it told of less than is sent now. */
  noticeShown: Schema.Boolean,
  /** The days most recently spent on, with unsettled reservations counted in full. */
  spend: Schema.Array(Schema.Struct({ day: Text, tokens: Schema.Int })),
  reservations: Schema.Array(Schema.Struct({ reservation: Text, day: Text, tokens: Schema.Int })),
})
export type Status = typeof Status.Type

export const spentOn = (status: Status, day: string): number =>
  status.spend.find((spend) => spend.day === day)?.tokens ?? 0

const withSpend = (status: Status, day: string, tokens: number, billedCalls: number): Status => {
  const { judge } = status.jobs
  const holder = judge.holder && { ...judge.holder, billedCalls: judge.holder.billedCalls + billedCalls }
  const others = status.spend.filter((spend) => spend.day !== day)
  return {
    ...status,
    jobs: { ...status.jobs, judge: { ...judge, holder } },
    spend: [...others, { day, tokens: spentOn(status, day) + tokens }].slice(-DAYS_KEPT),
  }
}

export const evolveStatus = (status: Status, event: ControlEvent, at: number): Status => {
  if ("job" in event) {
    return { ...status, jobs: { ...status.jobs, [event.job]: evolveJob(status.jobs[event.job], event, at) } }
  }
  switch (event._tag) {
    case "HookRan":
      return { ...status, lastRuns: { ...status.lastRuns, [event.hook]: { at, snag: event.snag ?? null } } }
    case "FindingsAnnounced":
      return { ...status, announcedThrough: event.through }
    case "VerdictAnnounced": {
      const said = [...status.verdictsAnnounced, { fix: event.fix, verdict: event.verdict }]
      return { ...status, verdictsAnnounced: said.slice(-VERDICTS_KEPT) }
    }
    case "SettingChanged":
      return { ...status, settings: { ...status.settings, [event.key]: event.value } }
    case "NoticeShown":
      return (event.edition ?? 1) < NOTICE_SHOWN.edition ? status : { ...status, noticeShown: true }
    case "TokensReserved": {
      const { reservation, day, tokens } = event
      if (status.reservations.some((open) => open.reservation === reservation)) return status
      const reservations = [...status.reservations, { reservation, day, tokens }].slice(-OPEN_RESERVATIONS_KEPT)
      return { ...withSpend(status, day, tokens, 1), reservations }
    }
    case "TokensSettled": {
      const reserved = status.reservations.find((open) => open.reservation === event.reservation)
      if (!reserved) return status
      return {
        ...withSpend(status, reserved.day, event.tokens - reserved.tokens, event.tokens === 0 ? -1 : 0),
        reservations: status.reservations.filter((open) => open !== reserved),
      }
    }
  }
}

const controlEvents = selectEvents(ControlEvent)
const isStatus = Schema.is(Status)

export const statusProjection: Projection<Status> = {
  name: "status",
  version: 6,
  empty: () => ({
    jobs: { history: idleJob, judge: idleJob },
    lastRuns: { SessionStart: null, Stop: null },
    announcedThrough: 0,
    verdictsAnnounced: [],
    settings: {},
    noticeShown: false,
    spend: [],
    reservations: [],
  }),
  fold: (status, commit) =>
    // Hooks fold a running scan's commits, of which only those about the job itself matter here.
    commit.stream === "history" && !commit.mayHaveField("job")
      ? status
      : controlEvents(commit.events()).reduce((state, event) => evolveStatus(state, event, commit.at), status),
  toSnapshot: (status) => status,
  fromSnapshot: (json) => (isStatus(json) ? json : undefined),
}
