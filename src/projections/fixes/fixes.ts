import type { FindingId, FixId } from "../../events/ids.ts"
import { fileName } from "../../events/paths.ts"
import { isoTime } from "../../events/time.ts"
import { isEvidence } from "../findings/listed.ts"
import { countMinor, isPattern, matters } from "../findings/minor.ts"
import { occurrencesOf } from "../findings/repeat.ts"
import { changeIn } from "./change.ts"
import type { ChangeInProject } from "./change-in-project.ts"
import { type Choose, type ChosenFix, type FixIdea, guardIdea } from "./choose.ts"
import type { FixableFinding } from "./facts.ts"
import {
  type Change,
  type Fix,
  type FixSummary,
  fixId,
  isPermission,
  isRule,
  type Outcome,
  type PlaceOption,
} from "./fix.ts"
import { hooksOfGuard } from "./guard-change.ts"
import { outcomeOf, progressOf } from "./outcome.ts"
import { placesIn } from "./places.ts"
import type { Project } from "./project.ts"

/** The findings that call for one fix in one project, newest first. */
type Choices = readonly [ChosenFix, ...Array<ChosenFix>]

const listed = (names: ReadonlyArray<string>): string => [...new Set(names)].slice(0, 3).join(" and ")

const originOf = (choices: ReadonlyArray<ChosenFix>): Fix["origin"] => {
  if (choices[0]?.idea._tag === "KindRule") return "kind"
  const isForeign = choices.length > 0 && choices.every(({ finding, project }) => finding.project !== project)
  return isForeign ? "other_project" : "own"
}

const noteOf = (choices: ReadonlyArray<ChosenFix>, inProject: ChangeInProject): string | null => {
  const { change, presence, missing = [], caveat } = inProject
  const origin = originOf(choices)
  const projects =
    origin === "other_project" && listed(choices.map(({ finding }) => fileName(finding.project) || "another project"))
  const ignored = listed(choices.flatMap(({ ignored }) => ignored ?? []))
  const isEnforced = isPermission(change) || change.type === "stop_hook"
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
  /** Newest first. Only a guard that is in place can be listed with none. */
  readonly choices: ReadonlyArray<ChosenFix>
  readonly project: Project
  /** Every project that its findings would have it in. Only a draft has more than one. */
  readonly projects: ReadonlyArray<Project>
  readonly idea: FixIdea
  readonly status: Outcome["status"]
  /** Since when the project has had it. */
  readonly inPlaceSince?: number | undefined
  /** It is in place, but lacks some of its entries or globs. */
  readonly isPartial: boolean
}

/** A draft that several projects share belongs to the one in view, else to where it was applied, else to the newest. */
const homeAmong = (
  projects: readonly [Project, ...Array<Project>],
  { key }: FixIdea,
  inView: string | undefined,
): Project => {
  const [newest] = projects
  const appliedIn = projects.length > 1 && newest.records().applied.get(fixId(newest.path, key))?.project
  return projects.find(({ path }) => path === inView) ?? projects.find(({ path }) => path === appliedIn) ?? newest
}

const listedFix = (
  projectAt: FixSources["projectAt"],
  choices: Choices,
  inView: string | undefined,
): ListedFix | undefined => {
  const [newest] = choices
  const others = new Set(choices.map(({ project }) => project).filter((path) => path !== newest.project))
  const projects = [projectAt(newest.project), ...Array.from(others, (path) => projectAt(path))] as const
  const project = homeAmong(projects, newest.idea, inView)
  const atHome = choices.find(({ finding }) => finding.project === project.path)
  const { idea } = atHome ?? choices[0]
  const isSimplyWaiting = (atHome || idea._tag === "KindRule") && !project.mayHaveBegun(idea.key)
  if (isSimplyWaiting) return { choices, project, projects, idea, status: "waiting", isPartial: false }
  const inProject = changeIn(project, idea, projects)
  if (!inProject) return undefined
  const { status } = progressOf(project, fixId(project.path, idea.key), inProject.presence)
  const inPlaceSince = inProject.presence.effectiveSince ?? inProject.presence.heldSince
  return { choices, project, projects, idea, status, inPlaceSince, isPartial: Boolean(inProject.missing?.length) }
}

export const idOf = ({ project, idea }: ListedFix): FixId => fixId(project.path, idea.key)

/** A Stop hook is only ever shown, and what is wholly in place has nothing left to apply. */
export const canApply = ({ project, idea, status, isPartial }: ListedFix): boolean =>
  idea._tag !== "StopHook" &&
  (status === "waiting" || status === "requested" || isPartial) &&
  (idea._tag !== "Guard" || hooksOfGuard(project, idea.guard).length > 0)

/** A fix with its backtest and outcome, as its list shows it, and as each of its findings does. */
export interface DetailedFix {
  readonly fix: Fix
  readonly seenFrom: (choice: ChosenFix) => FixSummary
}

const placesOf = ({ presence, configFolder }: Project, { file }: Change): ReadonlyArray<PlaceOption> =>
  placesIn({ loaded: presence().instructionFiles(), configFolder }, file)

const workedOut = (entry: ListedFix, isBacktested: boolean): DetailedFix | undefined => {
  const { choices, project, projects, idea } = entry
  const inProject = changeIn(project, idea, projects)
  if (!inProject) return undefined
  const [newest] = choices
  const id = idOf(entry)
  const origin = originOf(choices)
  const summary: FixSummary = {
    id,
    ...inProject.change,
    title: inProject.title,
    origin,
    project: project.path,
    // What one finding ignored says nothing of a rule that its whole kind shares.
    note: noteOf(newest && origin === "kind" ? [{ ...newest, ignored: undefined }] : choices, inProject),
    missing: inProject.missing ?? [],
    canApply: canApply(entry),
    ...(isRule(inProject.change) &&
      canApply(entry) &&
      !entry.isPartial && { places: placesOf(project, inProject.change) }),
    ...(inProject.guard && { guard: inProject.guard }),
    ...occurrencesOf(choices.map(({ finding }) => finding)),
    minorTimes: countMinor(choices.map(({ finding }) => finding)),
    lastAt: newest ? isoTime(newest.finding.at) : null,
    backtest: (isBacktested ? inProject.backtest?.() : undefined) ?? null,
    outcome: outcomeOf(project, id, inProject, newest?.finding.method === "model"),
  }
  return {
    fix: { ...summary, findings: choices.map(({ finding }) => finding.id) },
    seenFrom: (choice) => ({ ...summary, origin: originOf([choice]), note: noteOf([choice], inProject) }),
  }
}

const knownDetails = new WeakMap<ListedFix, DetailedFix | undefined>()

/** A view may show one fix with its problem, with each finding and in a list, and a backtest is not cheap. */
export const detailsOf = (entry: ListedFix): DetailedFix | undefined => {
  if (!knownDetails.has(entry)) knownDetails.set(entry, workedOut(entry, true))
  return knownDetails.get(entry)
}

/** For a row that only names a fix. It leaves out the backtest, which reads the calls of the whole project. */
export const withoutBacktest = (entry: ListedFix): FixSummary | undefined => workedOut(entry, false)?.fix

/**
 * Whether a fix is shown at all, even with its findings. Unless the user has begun it, minor findings alone call for
 * nothing but their group's rule, and for that only once they are a pattern.
 */
const isCalledFor = ({ choices, idea, status }: ListedFix): boolean => {
  const findings = choices.map(({ finding }) => finding)
  const isOwnRule = idea._tag === "Rule" || idea._tag === "Drafted"
  return findings.some(matters) || status !== "waiting" || (isOwnRule && isPattern(findings))
}

/** What choosing and listing fixes needs of the read model. */
export interface FixSources {
  readonly choose: Choose
  readonly projectAt: (path: string) => Project
}

/**
 * The fixes for some findings, given newest first, as seen from the project that the user is in. With no `current`
 * project, each finding is seen from its own.
 */
export const listFixes = (
  { choose, projectAt }: FixSources,
  findings: ReadonlyArray<FixableFinding>,
  current: string | undefined,
  inView: string | undefined = current,
): ReadonlyArray<ListedFix> => {
  const byProject = new Map<string, Map<string, [ChosenFix, ...Array<ChosenFix>]>>()
  for (const finding of findings) {
    const choice = isEvidence(finding) && choose(finding, current)
    if (!choice) continue
    const owner = choice.idea._tag === "Drafted" ? "" : choice.project
    if (byProject.get(owner)?.get(choice.idea.key)?.push(choice)) continue
    byProject.set(owner, (byProject.get(owner) ?? new Map()).set(choice.idea.key, [choice]))
  }
  return [...byProject.values()]
    .flatMap((byKey) => [...byKey.values()].flatMap((choices) => listedFix(projectAt, choices, inView) ?? []))
    .filter(isCalledFor)
}

/** A guard goes on refusing calls whatever becomes of its rule and its findings, so it is listed without them. */
export const guardsInPlace = (project: Project): ReadonlyArray<ListedFix> =>
  project.facts.guards
    .filter(({ isPlaced }) => isPlaced)
    .map(({ guard }) => ({
      choices: [],
      project,
      projects: [project],
      idea: guardIdea(guard),
      status: "in_effect",
      isPartial: false,
    }))

/** Each finding's fix in full, out of a list. */
export const fixesByFinding = (fixes: ReadonlyArray<ListedFix>): ReadonlyMap<FindingId, FixSummary> => {
  const ofFinding = new Map<FindingId, FixSummary>()
  for (const fix of fixes) {
    const detailed = detailsOf(fix)
    for (const choice of fix.choices) if (detailed) ofFinding.set(choice.finding.id, detailed.seenFrom(choice))
  }
  return ofFinding
}

/** One finding's fix in full, out of a list. */
export const fixOfFinding = (fixes: ReadonlyArray<ListedFix>, id: FindingId): FixSummary | undefined => {
  for (const fix of fixes) {
    const choice = fix.choices.find(({ finding }) => finding.id === id)
    if (choice) return detailsOf(fix)?.seenFrom(choice)
  }
  return undefined
}
