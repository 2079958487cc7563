import type { FindingId, FixId } from "../../events/ids.ts"
import { fileName } from "../../events/paths.ts"
import { isoTime } from "../../events/time.ts"
import { isEvidence } from "../findings/listed.ts"
import { isRepeat, occurrencesOf } from "../findings/repeat.ts"
import { type ChangeInProject, changeIn } from "./change.ts"
import type { Choose, ChosenFix, FixIdea } from "./choose.ts"
import type { FixableFinding } from "./facts.ts"
import { type Fix, type FixSummary, fixId, isGuard, type Outcome } from "./fix.ts"
import { outcomeOf, progressOf } from "./outcome.ts"
import type { Project } from "./project.ts"

const HALF_LIFE_MS = 30 * 86_400_000

/** The findings that call for one fix in one project, newest first. */
type Choices = readonly [ChosenFix, ...Array<ChosenFix>]

const listed = (names: ReadonlyArray<string>): string => [...new Set(names)].slice(0, 3).join(" and ")

const originOf = (choices: ReadonlyArray<ChosenFix>): Fix["origin"] => {
  if (choices[0]?.idea._tag === "KindRule") return "kind"
  return choices.some(({ finding, project }) => finding.project === project) ? "own" : "other_project"
}

const noteOf = (choices: ReadonlyArray<ChosenFix>, inProject: ChangeInProject): string | null => {
  const { change, presence, missing = [], caveat } = inProject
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

/** A fix in a list: enough to count and rank it. `detailsOf` works out the rest, for those that are shown. */
export interface ListedFix {
  readonly choices: Choices
  readonly project: Project
  readonly idea: FixIdea
  readonly status: Outcome["status"]
  /** It is in place, but lacks some of its entries or globs. */
  readonly isPartial: boolean
}

const listedFix = (project: Project, choices: Choices): ListedFix | undefined => {
  const atHome = choices.find(({ finding }) => finding.project === project.path)
  const { idea } = atHome ?? choices[0]
  const isSimplyWaiting = (atHome || idea._tag === "KindRule") && !project.mayHaveBegun(idea.key)
  if (isSimplyWaiting) return { choices, project, idea, status: "waiting", isPartial: false }
  const inProject = changeIn(project, idea)
  if (!inProject) return undefined
  const { status } = progressOf(project, fixId(project.path, idea.key), inProject.presence)
  return { choices, project, idea, status, isPartial: Boolean(inProject.missing?.length) }
}

export const idOf = ({ project, idea }: ListedFix): FixId => fixId(project.path, idea.key)

/** A Stop hook is only ever shown, and what is wholly in place has nothing left to apply. */
export const canApply = ({ idea, status, isPartial }: ListedFix): boolean =>
  idea._tag !== "StopHook" && (status === "waiting" || status === "requested" || isPartial)

/** A fix with its backtest and outcome, as its list shows it, and as each of its findings does. */
export interface DetailedFix {
  readonly fix: Fix
  readonly seenFrom: (choice: ChosenFix) => FixSummary
}

export const detailsOf = (entry: ListedFix): DetailedFix | undefined => {
  const { choices, project, idea } = entry
  const inProject = changeIn(project, idea)
  if (!inProject) return undefined
  const [{ finding: latest }] = choices
  const id = idOf(entry)
  const origin = originOf(choices)
  const summary: FixSummary = {
    id,
    ...inProject.change,
    title: inProject.title,
    origin,
    project: project.path,
    // What one finding ignored says nothing of a rule that its whole kind shares.
    note: noteOf(origin === "kind" ? [{ ...choices[0], ignored: undefined }] : choices, inProject),
    missing: inProject.missing ?? [],
    canApply: canApply(entry),
    ...occurrencesOf(choices.map(({ finding }) => finding)),
    lastAt: isoTime(latest.at),
    backtest: inProject.backtest?.() ?? null,
    outcome: outcomeOf(project, id, inProject, latest.method === "model"),
  }
  return {
    fix: { ...summary, findings: choices.map(({ finding }) => finding.id) },
    seenFrom: (choice) => ({ ...summary, origin: originOf([choice]), note: noteOf([choice], inProject) }),
  }
}

/** What choosing and listing fixes needs of the read model. */
export interface FixSources {
  readonly choose: Choose
  readonly projectAt: (path: string) => Project
  /** When the newest finding of all happened. Ages are counted from it, since a projection has no clock. */
  readonly newestAt: number
}

/**
 * The fixes for some findings, given newest first, as seen from the project that the user is in. With no `current`
 * project, each finding is seen from its own.
 */
export const listFixes = (
  { choose, projectAt }: FixSources,
  findings: ReadonlyArray<FixableFinding>,
  current: string | undefined,
): ReadonlyArray<ListedFix> => {
  const byProject = new Map<string, Map<string, [ChosenFix, ...Array<ChosenFix>]>>()
  for (const finding of findings) {
    const choice = isEvidence(finding) && choose(finding, current)
    if (!choice || byProject.get(choice.project)?.get(choice.idea.key)?.push(choice)) continue
    byProject.set(choice.project, (byProject.get(choice.project) ?? new Map()).set(choice.idea.key, [choice]))
  }
  return [...byProject].flatMap(([path, byKey]) => {
    const project = projectAt(path)
    return [...byKey.values()].flatMap((choices) => listedFix(project, choices) ?? [])
  })
}

/** Hiding all of a waiting fix's findings takes it off the list. It still shows with each of them. */
export const isOffered = ({ status, choices }: ListedFix): boolean =>
  status !== "waiting" || choices.some(({ finding }) => finding.answer !== "hide")

/** What is still to do comes first; within that a repeat; then a guard, another fix of its own, a kind's. */
const tierOf = ({ status, isPartial, choices, idea }: ListedFix): number => {
  const repeats = isRepeat(occurrencesOf(choices.map(({ finding }) => finding)))
  const strength = idea._tag === "KindRule" ? 2 : Number(!repeats && idea._tag !== "Guard")
  return (status === "waiting" || isPartial ? 0 : 6) + (repeats ? 0 : 3) + strength
}

/** A finding counts for half after 30 days, and double if the developer had to object. */
const weightOf = ({ at, hasPushback }: FixableFinding, newestAt: number): number =>
  0.5 ** ((newestAt - at) / HALF_LIFE_MS) * (hasPushback ? 2 : 1)

/** The offered fixes, best first. */
export const rankFixes = ({ newestAt }: FixSources, fixes: ReadonlyArray<ListedFix>): ReadonlyArray<ListedFix> =>
  fixes
    .filter(isOffered)
    .map((fix) => ({
      fix,
      id: idOf(fix),
      tier: tierOf(fix),
      weight: fix.choices.reduce((sum, { finding }) => sum + weightOf(finding, newestAt), 0),
    }))
    .sort((a, b) => a.tier - b.tier || b.weight - a.weight || (a.id < b.id ? -1 : 1))
    .map(({ fix }) => fix)

export interface Fixes {
  /** Ranked. */
  readonly all: ReadonlyArray<Fix>
  readonly ofFinding: ReadonlyMap<FindingId, FixSummary>
}

/** Every one of these fixes in full. */
export const fixesInFull = (sources: FixSources, fixes: ReadonlyArray<ListedFix>): Fixes => {
  const details = new Map(fixes.map((fix) => [fix, detailsOf(fix)]))
  const ofFinding = new Map<FindingId, FixSummary>()
  for (const [{ choices }, detailed] of details) {
    for (const choice of choices) if (detailed) ofFinding.set(choice.finding.id, detailed.seenFrom(choice))
  }
  return { all: rankFixes(sources, fixes).flatMap((fix) => details.get(fix)?.fix ?? []), ofFinding }
}

/** One finding's fix in full, out of a list. */
export const fixOfFinding = (fixes: ReadonlyArray<ListedFix>, id: FindingId): FixSummary | undefined => {
  for (const fix of fixes) {
    const choice = fix.choices.find(({ finding }) => finding.id === id)
    if (choice) return detailsOf(fix)?.seenFrom(choice)
  }
  return undefined
}
