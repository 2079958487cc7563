import type { FindingId, FixId } from "../../events/ids.ts"
import { fileName } from "../../events/paths.ts"
import { isoTime } from "../../events/time.ts"
import type { Finding } from "../findings/merge.ts"
import { isRepeat, occurrencesOf } from "../findings/repeat.ts"
import type { History } from "../history.ts"
import { memo } from "../memo.ts"
import { type Built, build } from "./build.ts"
import { type Choice, isEvidence, makeChooser } from "./choose.ts"
import { type Fix, type FixSummary, fixId, isGuard } from "./fix.ts"
import { outcomeOf } from "./outcome.ts"

const HALF_LIFE_MS = 30 * 86_400_000

const listed = (names: ReadonlyArray<string>): string => [...new Set(names)].slice(0, 3).join(" and ")

const originOf = (choices: ReadonlyArray<Choice>): Fix["origin"] => {
  if (choices[0]?.remedial._tag === "KindRule") return "kind"
  return choices.some(({ finding, project }) => finding.project === project) ? "own" : "other_project"
}

const noteOf = (choices: ReadonlyArray<Choice>, { change, presence, missing = [], caveat }: Built): string | null => {
  const origin = originOf(choices)
  const projects =
    origin === "other_project" && listed(choices.map(({ finding }) => fileName(finding.project) || "another project"))
  const ignored = listed(choices.flatMap(({ ignored }) => ignored ?? []))
  const isEnforced = isGuard(change) || change.type === "stop_hook"
  const notes = [
    projects &&
      `Built in ${projects}. ${change.type === "stop_hook" ? "Copying it" : "Apply"} adds it to this project.`,
    presence.heldAs !== undefined && `${presence.file} already has “${presence.heldAs}”`,
    missing.length > 0 && `It still lacks ${missing.join(", ")}, which Apply adds.`,
    ignored &&
      `A rule in ${ignored} was loaded and ignored, so ${isEnforced ? "this enforces it" : "it is not offered again"}.`,
    ignored && !isEnforced && "No setting can enforce it.",
    caveat,
  ]
  return notes.filter(Boolean).join(" ") || null
}

/** A finding counts for half after 30 days, and double if the developer had to object. */
const weightOf = ({ at, quotes }: Finding, newest: number): number =>
  0.5 ** ((newest - at) / HALF_LIFE_MS) * (quotes.some(({ role }) => role === "pushback") ? 2 : 1)

/** What is still to do comes first; within that a repeat; then a guard, another fix of its own, a kind's. */
const tierOf = (fix: Fix): number =>
  (fix.outcome.status === "waiting" || fix.missing.length > 0 ? 0 : 6) +
  (isRepeat(fix) ? 0 : 3) +
  (fix.origin === "kind" ? 2 : Number(!isRepeat(fix) && !isGuard(fix)))

export interface Fixes {
  /** Ranked. */
  readonly all: ReadonlyArray<Fix>
  readonly ofFinding: ReadonlyMap<FindingId, FixSummary>
}

/**
 * The fixes for some findings, as seen from the project that the user is in. With no `current` project, each finding
 * is seen from its own.
 */
export const fixesOf = (history: History, findings: ReadonlyArray<Finding>, current: string | undefined): Fixes => {
  const { choose, survey } = makeChooser(history)
  const idIn = memo((project: string) => memo((key: string) => fixId(project, key)))
  const grouped = new Map<FixId, [Choice, ...Array<Choice>]>()
  for (const finding of findings.filter(isEvidence).sort((a, b) => b.at - a.at)) {
    const choice = choose(finding, current)
    if (!choice) continue
    const id = idIn(choice.project)(choice.remedial.key)
    if (grouped.get(id)?.push(choice) === undefined) grouped.set(id, [choice])
  }

  // Ages are counted from the newest finding, since a projection has no clock.
  const newest = history.findings[0]?.at ?? 0
  const ofFinding = new Map<FindingId, FixSummary>()
  const weighed = [...grouped].flatMap(([id, choices]) => {
    const [{ project, finding: latest }] = choices
    const { remedial } = choices.find(({ finding }) => finding.project === project) ?? choices[0]
    const built = build(history, remedial, survey(project))
    if (!built) return []
    const { change, title, presence, missing = [] } = built
    const evidence = built.prevents.filter((finding) => finding.project === project && isEvidence(finding))
    const outcome = outcomeOf(history, {
      id,
      project,
      presence,
      evidence,
      needsJudge: latest.method === "model",
      checkouts: survey(project).checkouts,
    })
    const origin = originOf(choices)
    const summary: FixSummary = {
      id,
      ...change,
      title,
      origin,
      project,
      // What one finding ignored says nothing of a rule that its whole kind shares.
      note: noteOf(origin === "kind" ? choices.map((choice) => ({ ...choice, ignored: undefined })) : choices, built),
      missing,
      canApply:
        change.type !== "stop_hook" &&
        (outcome.status === "waiting" || outcome.status === "requested" || missing.length > 0),
      ...occurrencesOf(choices.map(({ finding }) => finding)),
      lastAt: isoTime(latest.at),
      backtest: built.backtest ?? null,
      outcome,
    }
    for (const choice of choices)
      ofFinding.set(choice.finding.id, { ...summary, origin: originOf([choice]), note: noteOf([choice], built) })
    if (outcome.status === "waiting" && choices.every(({ finding }) => finding.answer === "hide")) return []
    const weight = choices.reduce((sum, { finding }) => sum + weightOf(finding, newest), 0)
    return { fix: { ...summary, findings: choices.map(({ finding }) => finding.id) }, weight }
  })
  weighed.sort((a, b) => tierOf(a.fix) - tierOf(b.fix) || b.weight - a.weight || (a.fix.id < b.fix.id ? -1 : 1))
  return { all: weighed.map(({ fix }) => fix), ofFinding }
}
