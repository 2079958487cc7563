// Turns the walls that several sessions have hit into causes, each with its findings and its fix.
import type { Quote } from "../../events/finding-events.ts"
import { pathWithin } from "../../events/paths.ts"
import type { Cause, FixDraft } from "../findings/cause.ts"
import type { Hits } from "../findings/hits.ts"
import { type Finding, mergedWalls, type Wall } from "../findings/merge.ts"
import type { Setup } from "../fixes/setup.ts"
import type { Sessions } from "../sessions/sessions.ts"
import { agreedWayRound, commonest } from "./advice.ts"
import { type WallGroup, wallGroups } from "./groups.ts"
import { ruleChange } from "./rule-change.ts"
import { wellKnown } from "./well-known.ts"
import { headlineOf, wordingOf } from "./wording.ts"

const findingOf = (hit: Wall): Finding => {
  const { thread, id, at, origin, turns, sessionId, project, foundAt } = hit
  const quotes = turns.flatMap(({ role, ...place }): ReadonlyArray<Quote> => {
    if (role === "attempt") return [{ ...place, speaker: "call", role: "action", text: hit.command }]
    return role === "refusal" ? [{ ...place, speaker: "result", role: "contradiction", text: hit.diagnostic.line }] : []
  })
  return {
    thread,
    id,
    kind: "repeated_failure",
    also: [],
    method: "free",
    confidence: "high",
    at,
    origin,
    headline: headlineOf(hit),
    turns,
    quotes,
    sessionId,
    project,
    foundAt,
  }
}

/** Sessions name one folder in many ways: from a worktree, from the checkout, or by a relative path. */
const withFolderInProject = (hit: Wall, sessions: Sessions): Wall => {
  const [program = "", folder] = hit.wayRound?.after ?? []
  if (!hit.wayRound || folder === undefined || !/^(?:cd|pushd|set-location)$/i.test(program)) return hit
  const started = sessions.ofThread.get(hit.thread)?.cwd ?? ""
  const isWorktree = pathWithin(hit.project, started) === undefined || /worktrees/.test(started)
  const inProject = (isWorktree ? pathWithin(started, folder) : undefined) ?? pathWithin(hit.project, folder) ?? folder
  return {
    ...hit,
    wayRound: { ...hit.wayRound, after: ["cd", inProject.replaceAll("\\", "/").replace(/^\.\/|\/$/g, "") || "."] },
  }
}

const ABSENT = /not (?:found|exist|match)|no such|404/i
const SOUNDS_LIKE_ERROR = /^\S+:|error|can(?:no|')t|could not|denied|failed|unknown/i

/** With nothing to do instead, a name that is not there was only being looked for, and a plain line is only an answer. */
const isDoubtful = ({ failure: { sort }, diagnostic: { line } }: Wall): boolean =>
  (sort === "argument" || sort === "refused") && (ABSENT.test(line) || !SOUNDS_LIKE_ERROR.test(line))

const causeOf = ({ key, hits, isForAllProjects }: WallGroup, setup: Setup): ReadonlyArray<Cause> => {
  const [typical = hits[0]] = commonest(hits, ({ failure }) => failure.partHash)
  const way = agreedWayRound(hits)
  // Work that ran and failed is only a wall if the same thing got it through each time.
  if (typical.failure.sort === "ran" && !way) return []
  const { title, fix } = wellKnown(typical, hits) ?? wordingOf(typical, hits, way)
  if (!fix && isDoubtful(typical)) return []
  const rule: FixDraft | undefined = fix && { _tag: "Rule", ...fix, paths: [], isForAllProjects }
  return [{ key, title, draft: (way && ruleChange(hits, way, setup)) ?? rule, findings: hits.map(findingOf) }]
}

export const wallCauses = (hits: Hits, sessions: Sessions, setup: Setup): ReadonlyArray<Cause> =>
  wallGroups(mergedWalls(hits, sessions).map((hit) => withFolderInProject(hit, sessions))).flatMap((group) =>
    causeOf(group, setup),
  )
