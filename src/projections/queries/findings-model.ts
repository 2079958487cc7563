// The read model behind every question about findings and fixes. It holds no answer or setting of the user's.

import * as Effect from "effect/Effect"
import { FixEvent } from "../../events/fix-events.ts"
import { GuardEvent } from "../../events/guard-events.ts"
import { type FindingId, type ProblemId, problemId, type RuleId } from "../../events/ids.ts"
import { claudeConfigDirectory } from "../../events/platform/claude-config.ts"
import { tagsOf } from "../../events/select-events.ts"
import { problemOfRule, readAudited } from "../audit/audit.ts"
import { readRulesWithBreaks } from "../audit/replayed-model.ts"
import { readCalls } from "../calls/read-calls.ts"
import { type Answers, answersProjection, holdsFor, isStoodInFor } from "../findings/answers.ts"
import { type Bundle, saveBundles } from "../findings/bundles.ts"
import type { Cause, ListedCause } from "../findings/cause.ts"
import { hitsProjection } from "../findings/hits.ts"
import { findingSaver, newestFirst } from "../findings/listed.ts"
import { type Finding, mergedFindings, mergedRebuilds, type Rebuild } from "../findings/merge.ts"
import { newestRebuildFirst, type RebuildTotals, rebuildTotals, sumOfTotals } from "../findings/rebuilds.ts"
import { needsCalls } from "../fixes/backtest.ts"
import { makeChooser } from "../fixes/choose.ts"
import { type FixableFinding, mayCrossProjects, type ProjectFacts, projectFacts } from "../fixes/facts.ts"
import { openProject, type SharedFacts, sharedFacts } from "../fixes/project.ts"
import { installedGuards, setupProjection } from "../fixes/setup.ts"
import { withAlikeJoined } from "../groups/alike.ts"
import { readPlacedGuards } from "../guards/placed-guards.ts"
import { judgeProgressProjection } from "../jobs/progress.ts"
import { groupedBy, memo, once } from "../memo.ts"
import { readSpans } from "../meter/read-spans.ts"
import { type Find, latestFinds } from "../problems/last-looks.ts"
import type { ProblemSources } from "../problems/list.ts"
import { problemsOfFindings, problemTakenOut, takenOut } from "../problems/problem.ts"
import { RULEBOOK_EVENTS } from "../rules/rulebooks.ts"
import { catalogProjection } from "../sessions/catalog.ts"
import { sessionsOf } from "../sessions/sessions.ts"
import type { Load, Part } from "../store/model-file.ts"
import { ask, type ReadModel } from "../store/read-model.ts"
import { type Query, Store } from "../store/store.ts"
import { CAUSE_EVENTS, readCauses } from "./causes.ts"
import { projectsModel } from "./store-facts.ts"

/** Its project is filled in on loading, so that all of a project's entries share one string. */
type SavedEntry = Omit<FixableFinding, "project">

interface SavedProject {
  readonly path: string
  readonly findings: Part<ReadonlyArray<Bundle<SavedEntry>>>
  readonly latestFinds: ReadonlyArray<Find>
  readonly rebuilds: Part<ReadonlyArray<Rebuild>>
  readonly rebuildTotals: RebuildTotals
  readonly facts: Part<ProjectFacts>
}

interface SavedFindings {
  /** The log file that the findings' conversations are in. */
  readonly logFile: number
  /** The problems that have findings in several projects. */
  readonly spanning: ReadonlyArray<{ readonly problem: ProblemId; readonly projects: ReadonlyArray<string> }>
  readonly projects: ReadonlyArray<SavedProject>
  readonly guarded: ReadonlyArray<string>
  /** The rules whose checks the judge keeps finding wrong. Only a guard's flag needs them. */
  readonly misread: ReadonlyArray<RuleId>
  /** For a project that the log knows nothing of. */
  readonly unknownProject: Part<ProjectFacts>
  readonly shared: Part<SharedFacts>
}

const projectsOf = (findings: ReadonlyArray<Finding>): ReadonlyArray<string> => [
  ...new Set(findings.map(({ project }) => project)),
]

export const findingsModel: ReadModel<SavedFindings> = {
  name: "findings",
  version: 13,
  dependsOn: [
    ...projectsModel.dependsOn,
    ...tagsOf(FixEvent),
    ...tagsOf(GuardEvent),
    ...RULEBOOK_EVENTS,
    ...CAUSE_EVENTS,
    "FindingRaised",
    "FindingWithdrawn",
    "CacheRebuilt",
    "CacheRebuildWithdrawn",
  ],
  build: Effect.fnUntraced(function* (save) {
    const store = yield* Store
    const hits = yield* store.read(hitsProjection)
    const judge = yield* store.read(judgeProgressProjection)
    const setup = yield* store.read(setupProjection)
    const { state: catalog, cursor } = yield* store.viewed(catalogProjection)
    const sessions = sessionsOf(catalog)
    const logged = mergedFindings(hits, sessions)
    const causes = yield* readCauses({ catalog, sessions, setup, findings: logged })
    const causeOf = new Map(causes.flatMap((cause) => cause.findings.map(({ id }) => [id, cause] as const)))
    const everyFinding = [...logged, ...causes.flatMap((cause) => cause.findings)]
    const findings = [...new Map(everyFinding.map((finding) => [finding.id, finding])).values()].sort(newestFirst)
    const spans = yield* readSpans(findings)
    const listedCause = memo(
      ({ key, title, draft, rule }: Cause): ListedCause => ({
        key,
        details: save({ title, draft, rule }),
        draft: draft?._tag,
      }),
    )
    const crossing = findings.filter((finding) => mayCrossProjects(finding) && needsCalls(finding))
    const findingsIn = groupedBy(findings, ({ project }) => project)
    const rebuildsIn = groupedBy(mergedRebuilds(hits, sessions), ({ project }) => project)
    const sessionsIn = groupedBy(sessions.all, ({ project }) => project)
    const placedIn = groupedBy(yield* readPlacedGuards(installedGuards(setup), sessions), ({ project }) => project)
    const audited = placedIn.size === 0 ? [] : yield* readAudited(yield* readRulesWithBreaks)
    const saveFinding = findingSaver(catalog, sessions, save)

    const saveProject = Effect.fnUntraced(function* (path: string) {
      const own = findingsIn.get(path) ?? []
      const foreign = crossing.filter(({ project }) => project !== path)
      const found = [...new Set(own.flatMap(({ id }) => causeOf.get(id) ?? []))]
      const isGuardable = ({ id }: Finding): boolean => causeOf.get(id)?.draft?._tag === "Guard"
      // A session that moved here keeps its calls with the project that it started in.
      const homes = own
        .filter((finding) => needsCalls(finding) || isGuardable(finding))
        .map(({ thread }) => sessions.ofThread.get(thread)?.project ?? path)
      const calls = yield* readCalls(homes.length + foreign.length > 0 ? [path, ...homes] : [], sessions.all)
      const started = sessionsIn.get(path) ?? []
      const project = { project: path, started, own, foreign, causes: found, placedGuards: placedIn.get(path) ?? [] }
      const { facts, options } = projectFacts({ catalog, sessions, judge, setup, calls }, project, save)
      const rebuilds = rebuildsIn.get(path) ?? []
      const ownCauses = withAlikeJoined(own, causeOf, options)
      const problemOf = problemsOfFindings(own, ownCauses, options)
      const entryOf = (finding: Finding): SavedEntry => {
        const cause = ownCauses.get(finding.id)
        const { project, ...entry } = saveFinding(finding)
        return {
          ...entry,
          ...options.get(finding.id),
          span: spans.get(finding.id),
          problem: problemOf(finding),
          cause: cause && listedCause(cause),
        }
      }
      return {
        path,
        findings: save(saveBundles(own.map(entryOf), save)),
        latestFinds: latestFinds(own.filter(({ standIns }) => !standIns)),
        rebuilds: save(rebuilds),
        rebuildTotals: rebuildTotals(rebuilds),
        facts: save(facts),
      }
    })

    const paths = new Set([...findingsIn.keys(), ...rebuildsIn.keys(), ...sessionsIn.keys(), ...setup.files.keys()])
    const nowhere = { project: "", started: [], own: [], foreign: [], causes: [], placedGuards: [] }
    return {
      logFile: cursor.file,
      spanning: causes
        .map(({ key, findings }) => ({ problem: problemId(key), projects: projectsOf(findings) }))
        .filter(({ projects }) => projects.length > 1),
      projects: yield* Effect.forEach(paths, saveProject),
      guarded: [...placedIn.keys()],
      misread: audited.filter(({ record }) => record.is === "misread").map(({ rule }) => rule.id),
      unknownProject: save(projectFacts({ catalog, sessions, judge, setup, calls: new Map() }, nowhere, save).facts),
      shared: save(sharedFacts(setup, catalog, sessions)),
    }
  }),
}

/** The read model with the user's answers laid over it. An absent `project` stands for all of them. */
export interface Findings extends ProblemSources {
  /** Newest first, whatever their kind or answer. */
  readonly listed: (project?: string) => ReadonlyArray<FixableFinding>
  /** In the order asked. An id that names none, or none `around` the given project, is left out. */
  readonly withIds: (ids: ReadonlyArray<FindingId>, project?: string) => ReadonlyArray<FixableFinding>
  /** As `withIds`, with those too that a break is listed in the place of. */
  readonly named: (ids: ReadonlyArray<string>) => ReadonlyArray<FixableFinding>
  /** Those whose own id, or whose problem's, starts so. One that is not listed comes by its own id alone. Newest first. */
  readonly startingWith: (start: string) => ReadonlyArray<FixableFinding>
  /** All of them as they were saved, in no order. */
  readonly unanswered: () => ReadonlyArray<FixableFinding>
  readonly latestFinds: (project?: string) => ReadonlyArray<Find>
  readonly answers: Answers
  /** Newest first, whatever their kind or answer. */
  readonly inProblem: (id: ProblemId) => ReadonlyArray<FixableFinding>
  readonly rebuilds: (project?: string) => ReadonlyArray<Rebuild>
  readonly rebuildTotals: (project?: string) => RebuildTotals
  readonly logFile: number
  readonly load: Load
}

const withAnswers = ({ given, lasting, ungrouped }: Answers, saved: FixableFinding): FixableFinding => {
  const finding = ungrouped.has(saved.id) && !saved.standIns ? takenOut(saved) : saved
  const ofProblem = lasting.get(finding.problem)
  const own = given.get(finding.id) ?? finding.standsFor?.map((id) => given.get(id)).find((each) => each !== undefined)
  const answer = own ?? (ofProblem && holdsFor(finding, ofProblem) ? ofProblem.answer : undefined)
  return answer ? { ...finding, answer } : finding
}

/** Asks a pure question about findings and fixes. It pays only for the projects and parts that it looks at. */
export const askFindings = <A>(question: (findings: Findings) => A): Query<A> =>
  Effect.flatMap(
    Store.use((store) => Effect.map(store.read(answersProjection), (answers) => ({ answers, storeHome: store.home }))),
    ({ answers, storeHome }) =>
      ask(findingsModel, (root, load) => {
        const saved = new Map(root.projects.map((project) => [project.path, project]))
        const inScope = (path: string | undefined): ReadonlyArray<SavedProject> =>
          root.projects.filter((project) => path === undefined || project.path === path)
        const answered = (finding: FixableFinding): FixableFinding => withAnswers(answers, finding)
        const isListed = (finding: FixableFinding): boolean => !isStoodInFor(answers, finding)
        const bundlesIn = memo((path: string) => {
          const project = saved.get(path)
          return (project ? load(project.findings) : []).map(({ ids, entries }) => {
            const unanswered = once(() => load(entries).map((entry) => Object.assign(entry, { project: path })))
            return { ids, unanswered, all: once(() => unanswered().map(answered)) }
          })
        })
        const bundles = once(() => root.projects.flatMap(({ path }) => bundlesIn(path)))
        const allIn = memo((path: string) =>
          bundlesIn(path)
            .flatMap(({ all }) => all())
            .sort(newestFirst),
        )
        const listedIn = memo((path: string) => allIn(path).filter(isListed))
        const listedInAll = once(() =>
          bundles()
            .flatMap(({ all }) => all())
            .filter(isListed)
            .sort(newestFirst),
        )
        /** The findings that were saved with such an id or problem, and some others. */
        const savedNear = (isWanted: (id: string) => boolean): ReadonlyArray<FixableFinding> =>
          bundles().flatMap(({ ids, all }) => (ids.some(isWanted) ? all() : []))
        const listedNear = (isWanted: (id: string) => boolean): ReadonlyArray<FixableFinding> =>
          savedNear(isWanted).filter(isListed)
        const startingWith = memo((start: string): ReadonlyArray<FixableFinding> => {
          const alone = new Set<string>([...answers.ungrouped].filter((id) => problemTakenOut(id).startsWith(start)))
          return savedNear((id) => id.startsWith(start) || alone.has(id))
            .filter((each) => each.id.startsWith(start) || (each.problem.startsWith(start) && isListed(each)))
            .sort(newestFirst)
        })
        const around = memo((path: string | undefined): ReadonlyArray<FixableFinding> => {
          if (path === undefined) return listedInAll()
          const spanning = new Set<string>(
            root.spanning.filter(({ projects }) => projects.includes(path)).map(({ problem }) => problem),
          )
          const near = spanning.size === 0 ? [] : listedNear((id) => spanning.has(id))
          const elsewhere = near.filter(({ project, problem }) => project !== path && spanning.has(problem))
          return elsewhere.length === 0 ? listedIn(path) : [...listedIn(path), ...elsewhere].sort(newestFirst)
        })
        const projectAt = memo((path: string) => {
          const facts = load(saved.get(path)?.facts ?? root.unknownProject)
          return openProject(
            {
              path,
              facts,
              findings: () => allIn(path),
              listed: () => listedIn(path),
              shared: root.shared,
              configFolder: claudeConfigDirectory(),
              storeHome,
              isCheckWrong: (id) =>
                root.misread.includes(id) || answers.lasting.get(problemOfRule({ id }))?.answer === "wrong",
              isKnown: saved.has(path),
            },
            load,
          )
        })
        return question({
          listed: (path) => (path === undefined ? listedInAll() : listedIn(path)),
          around,
          guarded: root.guarded,
          startingWith,
          inProblem: (id) => startingWith(id).filter(({ problem }) => problem === id),
          withIds: (ids, path) => {
            const wanted = new Set<string>(ids)
            const near = path === undefined ? listedNear((id) => wanted.has(id)) : around(path)
            const found = new Map(near.map((finding) => [finding.id, finding]))
            return ids.flatMap((id) => found.get(id) ?? [])
          },
          named: (ids) => {
            const wanted = new Set(ids)
            const found = new Map<string, FixableFinding>(
              savedNear((id) => wanted.has(id)).map((each) => [each.id, each]),
            )
            return ids.flatMap((id) => found.get(id) ?? [])
          },
          unanswered: () => bundles().flatMap(({ unanswered }) => unanswered()),
          latestFinds: (path) => inScope(path).flatMap((project) => project.latestFinds),
          answers,
          rebuilds: (path) =>
            inScope(path)
              .flatMap(({ rebuilds }) => load(rebuilds))
              .sort(newestRebuildFirst),
          rebuildTotals: (path) => sumOfTotals(inScope(path).map((project) => project.rebuildTotals)),
          projectAt,
          choose: makeChooser(projectAt),
          logFile: root.logFile,
          load,
        })
      }),
  )
