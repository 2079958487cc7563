import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { runJudge } from "../../src/pipeline/judge/judge-pass.ts"
import { claimWhenFree } from "../../src/pipeline/supervise/run-pass.ts"
import { readJudgeState } from "../../src/projections/jobs/judge-state.ts"
import { judgeReportOf } from "../../src/projections/jobs/report.ts"
import { loggedEvents } from "../../src/projections/store/logged-events.ts"
import { Store } from "../../src/projections/store/store.ts"
import { scriptedAnswer, sessionsIn, stageOf } from "./judge.ts"
import { scanner } from "./scanner.ts"
import { storeState } from "./store-state.ts"
import { transcript } from "./transcript.ts"

export const WORST_CASE = 10_000

/** The route of a user who has only one. */
export const DIRECT = {
  route: { id: "direct", provider: "anthropic", account: "key" },
  isConsoleLogin: false,
  namedBy: "settings",
  coversSession: () => true,
}

/** A model in this process. `reply` gives the answer or an Effect in its place, at once or as a promise. */
export const modelReplying = (reply) => ({
  transport: "sdk",
  name: "scripted",
  worstCase: () => WORST_CASE,
  offer: () => Effect.succeed("ready"),
  ask: (request) =>
    Effect.flatMap(
      Effect.promise(async () => reply(request)),
      (answer) => (Effect.isEffect(answer) ? answer : Effect.succeed({ text: JSON.stringify(answer), tokens: 100 })),
    ),
})

/** The text of the lines that these requests put up for judging, as opposed to context. */
export const newLinesIn = (requests) =>
  requests.flatMap(sessionsIn).flatMap(({ lines }) => lines.filter(({ isNew }) => isNew).map(({ text }) => text))

/** Adds rounds of two turns, which say `ask NAME 1`, `reply NAME 1` and so on. `padding` lengthens each prompt. */
export const withRounds = (session, name, rounds, padding = 0) => {
  for (let round = 1; round <= rounds; round += 1)
    session.prompt(`ask ${name} ${round}${" and so on".repeat(padding / 10)}`).say(`reply ${name} ${round}`)
  return session
}

export const chat = (name, rounds = 1, options = {}) => withRounds(transcript(name, options), name, rounds)

/** A session that starts with copies of these rows. */
export const forkOf = (rows, name, options = {}) => {
  const fork = transcript(name, { startAt: Date.parse(rows.at(-1).timestamp), ...options })
  fork.rows.push(...rows.map((row) => ({ ...row, sessionId: name })))
  return fork
}

/** A `scanner()` with the judge in this process, and a model that finds `episodes`. */
export const judgedStore = (episodes = []) => {
  const store = scanner()
  const record = (...events) => store.inStore(Store.use((opened) => opened.record(...events)))
  const history = () => store.inStore(storeState)
  return {
    ...{ ...store, record, history },
    set: (key, value) => record({ _tag: "SettingChanged", key, value }),
    report: async () => judgeReportOf(await store.inStore(readJudgeState), Date.now()),
    findings: async () => (await history()).findings.filter(({ method }) => method === "model"),
    events: async (type = undefined) =>
      (await store.inStore(Stream.runCollect(loggedEvents))).flatMap(({ event }) =>
        event._tag === (type ?? event._tag) ? event : [],
      ),
    /** Scans, then runs one pass. `intercept` sees each request first, and may reply in the model's place. */
    judge: async ({
      reach = "everything",
      route = DIRECT,
      transport = "sdk",
      intercept = (_request) => undefined,
      scan = true,
    } = {}) => {
      if (scan) await store.scan()
      const requests = []
      const model = modelReplying(async (request) => {
        requests.push({ ...request, stage: stageOf(request) })
        return (await intercept(requests.at(-1))) ?? scriptedAnswer(request, episodes)
      })
      const pass = Effect.flatMap(claimWhenFree("judge", Effect.void), (lease) =>
        runJudge(lease, { ...model, transport }, { turns: reach, route }),
      )
      const outcome = await store.inStore(Effect.catch(pass, (error) => Effect.succeed({ error })))
      const sent = requests.map(({ prompt }) => prompt).join("\n")
      return { ...outcome, requests, sent, newLines: newLinesIn(requests) }
    },
  }
}
