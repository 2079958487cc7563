import { realpathSync } from "node:fs"
import { join } from "node:path"
import { KINDS } from "./labels.mjs"

const LONG_SESSION_PROMPTS = 4

const share = (items, holds) => ({ count: items.filter(holds).length, of: items.length })
const total = (items, size) => items.reduce((sum, item) => sum + size(item), 0)
const kindsOf = ({ kind, also }) => [kind, ...also]

const sessionsOf = ({ labels, events, source }) => {
  const opened = events.filter(({ _tag }) => _tag === "ThreadOpened")
  return labels.map(({ file, kinds }) => {
    const path = realpathSync(join(source, file))
    const thread = opened.find((event) => realpathSync(event.path) === path)?.thread
    const turns = events.filter((event) => event.thread === thread && "turn" in event)
    const spoken = turns.filter(({ _tag }) => _tag === "DeveloperSpoke")
    return { file, kinds, turns, spoken, prompts: spoken.filter(({ how }) => how === "prompt").length }
  })
}

/** Where in this session a finding's events are. A fork's copied turns are judged once, and count for both. */
const placesOf = (finding, { turns }) => {
  const cited = finding.turns.filter(({ role }) => role !== "expectation").map(({ uuid }) => uuid)
  return turns.filter(({ uuid }) => cited.includes(uuid)).map(({ turn }) => turn)
}

/** The right place lies strictly between the developer's messages before and after the episode's row. */
const isAtEpisode = (finding, session, { uuidPrefix }) => {
  const at = session.turns.find(({ uuid }) => uuid.startsWith(uuidPrefix))?.turn
  const before = session.spoken.findLast(({ turn }) => turn < at)?.turn ?? 0
  const after = session.spoken.find(({ turn }) => turn > at)?.turn ?? Number.POSITIVE_INFINITY
  return at !== undefined && placesOf(finding, session).some((turn) => before < turn && turn < after)
}

const agreement = (sessions, episodes, shown) => {
  const findings = shown.filter(({ method }) => method === "model")
  const foundIn = (session) => findings.filter((finding) => placesOf(finding, session).length > 0)
  const isFlagged = (session) => foundIn(session).length > 0
  const unlabelled = sessions.filter(({ kinds }) => kinds.length === 0)
  const pairs = sessions.flatMap((session) => session.kinds.map((kind) => ({ session, kind })))
  const isMatched = ({ session, kind }) => foundIn(session).flatMap(kindsOf).includes(kind)
  const placed = episodes
    .filter(({ kinds }) => kinds.length > 0)
    .flatMap((episode) => sessions.filter(({ file }) => file === episode.file).map((session) => ({ episode, session })))
  const isFound = ({ episode, session }) => foundIn(session).some((finding) => isAtEpisode(finding, session, episode))
  const byKind = Object.values(KINDS).map((kind) => {
    const labelled = pairs.filter((pair) => pair.kind === kind)
    const given = sessions.filter((session) => isMatched({ session, kind }))
    return [kind, { matched: share(labelled, isMatched), agreed: share(given, ({ kinds }) => kinds.includes(kind)) }]
  })
  return {
    findings: findings.length,
    minor: findings.filter(({ severity }) => severity === "minor").length,
    labelledSessions: share(
      sessions.filter(({ kinds }) => kinds.length > 0),
      isFlagged,
    ),
    pairs: share(pairs, isMatched),
    byKind: Object.fromEntries(byKind),
    unlabelledShort: share(
      unlabelled.filter(({ prompts }) => prompts < LONG_SESSION_PROMPTS),
      isFlagged,
    ),
    unlabelledLong: share(
      unlabelled.filter(({ prompts }) => prompts >= LONG_SESSION_PROMPTS),
      isFlagged,
    ),
    episodes: share(placed, isFound),
    episodesWorthShowing: share(
      placed.filter(({ episode }) => episode.worthShowing),
      isFound,
    ),
    ownFix: share(findings, ({ fix }) => fix?.origin === "own"),
  }
}

/** Free checks are left out: the labels describe what only the judge can see. */
export const score = (run) => {
  const { events, episodes, pass, coverage, presets } = run
  const sessions = sessionsOf(run)
  const ofType = (type) => events.filter(({ _tag }) => _tag === type)
  const requests = ofType("RequestPrepared")
  const perSession = (amount) => Math.round(amount / sessions.length)
  const characters = {}
  for (const sent of requests) characters[sent.recipe.stage] = (characters[sent.recipe.stage] ?? 0) + sent.characters
  const rejected = {}
  for (const { gate } of ofType("RecordRejected")) rejected[gate] = (rejected[gate] ?? 0) + 1
  return {
    sessions: sessions.length,
    judged: coverage.judged,
    waiting: pass.waiting,
    failed: pass.failed,
    stoppedBy: pass.stoppedBy,
    models: [...new Set(requests.map(({ model }) => model))],
    requests: requests.length,
    accepted: ofType("RecordAccepted").length,
    rejected,
    perSession: {
      characters: perSession(total(requests, (sent) => sent.characters)),
      byStage: Object.fromEntries(Object.entries(characters).map(([stage, sent]) => [stage, perSession(sent)])),
      tokens: perSession(total(ofType("TokensSettled"), ({ tokens }) => tokens)),
    },
    presets: { core: agreement(sessions, episodes, presets.core), all: agreement(sessions, episodes, presets.all) },
  }
}
