// The read model behind every question about findings and fixes. It holds no answer or setting of the user's.

import * as Effect from "effect/Effect"
import { FixEvent } from "../../events/fix-events.ts"
import type { FindingId } from "../../events/ids.ts"
import { tagsOf } from "../../events/select-events.ts"
import { readCalls } from "../calls/read-calls.ts"
import { answersProjection } from "../findings/answers.ts"
import { hitsProjection } from "../findings/hits.ts"
import { findingSaver, newestFirst } from "../findings/listed.ts"
import { mergedFindings, mergedRebuilds, type Rebuild } from "../findings/merge.ts"
import { newestRebuildFirst, type RebuildTotals, rebuildTotals, sumOfTotals } from "../findings/rebuilds.ts"
import { needsCalls } from "../fixes/backtest.ts"
import { makeChooser } from "../fixes/choose.ts"
import { type FixableFinding, mayCrossProjects, type ProjectFacts, projectFacts } from "../fixes/facts.ts"
import type { FixSources } from "../fixes/fixes.ts"
import { openProject, type SharedFacts, sharedFacts } from "../fixes/project.ts"
import { setupProjection } from "../fixes/setup.ts"
import { judgeProgressProjection } from "../jobs/progress.ts"
import { groupedBy, memo, once } from "../memo.ts"
import type { LastLooks } from "../problems/attention.ts"
import { catalogProjection } from "../sessions/catalog.ts"
import { sessionsOf } from "../sessions/sessions.ts"
import type { Load, Part } from "../store/model-file.ts"
import { ask, type ReadModel } from "../store/read-model.ts"
import { type Query, Store } from "../store/store.ts"
import { projectsModel } from "./store-facts.ts"

interface SavedProject {
  readonly path: string
  /** Newest first. Their project is filled in on loading, so that they all share one string. */
  readonly findings: Part<ReadonlyArray<Omit<FixableFinding, "project">>>
  readonly rebuilds: Part<ReadonlyArray<Rebuild>>
  readonly rebuildTotals: RebuildTotals
  readonly facts: Part<ProjectFacts>
}

interface SavedFindings {
  /** The log file that the findings' conversations are in. */
  readonly logFile: number
  readonly newestAt: number
  readonly projects: ReadonlyArray<SavedProject>
  /** For a project that the log knows nothing of. */
  readonly unknownProject: Part<ProjectFacts>
  readonly shared: Part<SharedFacts>
}

export const findingsModel: ReadModel<SavedFindings> = {
  name: "findings",
  version: 1,
  dependsOn: [
    ...projectsModel.dependsOn,
    ...tagsOf(FixEvent),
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
    const findings = mergedFindings(hits, sessions)
    const crossing = findings.filter((finding) => mayCrossProjects(finding) && needsCalls(finding))
    const findingsIn = groupedBy(findings, ({ project }) => project)
    const rebuildsIn = groupedBy(mergedRebuilds(hits, sessions), ({ project }) => project)
    const sessionsIn = groupedBy(sessions.all, ({ project }) => project)
    const saveFinding = findingSaver(catalog, sessions, save)

    const saveProject = Effect.fnUntraced(function* (path: string) {
      const own = findingsIn.get(path) ?? []
      const foreign = crossing.filter(({ project }) => project !== path)
      // A session that moved here keeps its calls with the project that it started in.
      const homes = own.filter(needsCalls).map(({ thread }) => sessions.ofThread.get(thread)?.project ?? path)
      const calls = yield* readCalls(homes.length + foreign.length > 0 ? [path, ...homes] : [], sessions.all)
      const project = { project: path, started: sessionsIn.get(path) ?? [], own, foreign }
      const { facts, options } = projectFacts({ catalog, sessions, judge, setup, calls }, project, save)
      const rebuilds = rebuildsIn.get(path) ?? []
      return {
        path,
        findings: save(
          own.map((finding) => ({ ...saveFinding(finding), ...options.get(finding.id), project: undefined })),
        ),
        rebuilds: save(rebuilds),
        rebuildTotals: rebuildTotals(rebuilds),
        facts: save(facts),
      }
    })

    const paths = new Set([...findingsIn.keys(), ...rebuildsIn.keys(), ...sessionsIn.keys(), ...setup.files.keys()])
    const nowhere = { project: "", started: [], own: [], foreign: [] }
    return {
      logFile: cursor.file,
      newestAt: findings[0]?.at ?? 0,
      projects: yield* Effect.forEach(paths, saveProject),
      unknownProject: save(projectFacts({ catalog, sessions, judge, setup, calls: new Map() }, nowhere, save).facts),
      shared: save(sharedFacts(setup, catalog, sessions)),
    }
  }),
}

/** The read model with the user's answers laid over it. An absent `project` stands for all of them. */
export interface Findings extends FixSources {
  /** Newest first, whatever their kind or answer. */
  readonly listed: (project?: string) => ReadonlyArray<FixableFinding>
  /** In the order asked. An id that names none is left out. */
  readonly withIds: (ids: ReadonlyArray<FindingId>) => ReadonlyArray<FixableFinding>
  readonly rebuilds: (project?: string) => ReadonlyArray<Rebuild>
  readonly rebuildTotals: (project?: string) => RebuildTotals
  readonly viewedAt: LastLooks
  readonly logFile: number
  readonly load: Load
}

/** Asks a pure question about findings and fixes. It pays only for the projects and parts that it looks at. */
export const askFindings = <A>(question: (findings: Findings) => A): Query<A> =>
  Effect.flatMap(
    Store.use((store) => store.read(answersProjection)),
    ({ given, viewedAt }) =>
      ask(findingsModel, (root, load) => {
        const saved = new Map(root.projects.map((project) => [project.path, project]))
        const inScope = (path: string | undefined): ReadonlyArray<SavedProject> =>
          root.projects.filter((project) => path === undefined || project.path === path)
        const answered = (finding: FixableFinding): FixableFinding =>
          given.has(finding.id) ? { ...finding, answer: given.get(finding.id) } : finding
        const listedIn = memo((path: string) => {
          const project = saved.get(path)
          return project ? load(project.findings).map((entry) => answered(Object.assign(entry, { project: path }))) : []
        })
        const unsorted = once(() => {
          const all: Array<FixableFinding> = []
          for (const { path } of root.projects) for (const finding of listedIn(path)) all.push(finding)
          return all
        })
        const listedInAll = once(() => unsorted().toSorted(newestFirst))
        const projectAt = memo((path: string) => {
          const facts = load(saved.get(path)?.facts ?? root.unknownProject)
          const findings = (): ReadonlyArray<FixableFinding> => listedIn(path)
          return openProject({ path, facts, findings, shared: root.shared, isKnown: saved.has(path) }, load)
        })
        return question({
          listed: (path) => (path === undefined ? listedInAll() : listedIn(path)),
          withIds: (ids) => {
            const found = new Map<FindingId, FixableFinding | undefined>(ids.map((id) => [id, undefined]))
            for (const finding of unsorted()) if (found.has(finding.id)) found.set(finding.id, finding)
            return ids.flatMap((id) => found.get(id) ?? [])
          },
          rebuilds: (path) =>
            inScope(path)
              .flatMap(({ rebuilds }) => load(rebuilds))
              .sort(newestRebuildFirst),
          rebuildTotals: (path) => sumOfTotals(inScope(path).map((project) => project.rebuildTotals)),
          projectAt,
          choose: makeChooser(projectAt),
          newestAt: root.newestAt,
          logFile: root.logFile,
          viewedAt,
          load,
        })
      }),
  )
