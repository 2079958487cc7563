// The list of problems in outline: its order and its counts. The pane draws one at each key, so it is saved in shares,
// one for each cluster of findings, and a query lists again only the clusters that were answered since.
import * as Effect from "effect/Effect"
import type { FindingId, ProblemId } from "../../events/ids.ts"
import type { Preset } from "../../events/kinds.ts"
import { claudeConfigDirectory } from "../../events/platform/claude-config.ts"
import type { Answers } from "../findings/answers.ts"
import { newestFirst } from "../findings/listed.ts"
import type { FixableFinding } from "../fixes/facts.ts"
import { groupedBy, memo, once } from "../memo.ts"
import { clustersOf } from "../problems/clusters.ts"
import { type Find, latestFinds } from "../problems/last-looks.ts"
import { listProblems, type ProblemList } from "../problems/list.ts"
import { type Problem, problemTakenOut } from "../problems/problem.ts"
import { inRankOrder, type Standing, standingOf } from "../problems/rank.ts"
import { settingsOf } from "../status/settings.ts"
import { statusProjection } from "../status/status.ts"
import type { Part } from "../store/model-file.ts"
import { ask, type ReadModel } from "../store/read-model.ts"
import { type Query, Store } from "../store/store.ts"
import { askFindings, type Findings, findingsModel } from "./findings-model.ts"
import { type MendedView, mendedView, type ProblemRow, problemRow } from "./problem-view.ts"

export interface Scope {
  /** Absent for all projects. */
  readonly project: string | undefined
  readonly preset: Preset
}

export interface OutlinedProblem extends Standing {
  readonly cluster: number
  /** Its finding, if it has just one. */
  readonly only: FindingId | undefined
  /** The latest in each of its projects. */
  readonly finds: ReadonlyArray<Find>
}

/** What one cluster adds to a list. */
interface Share {
  readonly cluster: number
  readonly problems: ReadonlyArray<OutlinedProblem>
  readonly mended: MendedView | undefined
  readonly answered: number
  readonly beyondPreset: number
  readonly waitingFixes: number
}

export interface Outline extends Omit<Share, "cluster" | "mended"> {
  readonly mended: MendedView
  /** One of its problems in full. */
  readonly problemAt: (outlined: OutlinedProblem) => Problem | undefined
  readonly rowOf: (outlined: OutlinedProblem) => ProblemRow | undefined
  /** The whole list, which costs far more. */
  readonly list: () => ProblemList
}

interface SavedOutline {
  readonly shares: ReadonlyArray<Share>
  readonly firstRows: ReadonlyArray<ProblemRow>
}

/** The ids of a cluster's findings, and those of their problems. */
type Cluster = readonly [findings: ReadonlyArray<FindingId>, problems: ReadonlyArray<ProblemId>]

interface SavedOutlines {
  /** The answers that they were made with. Later ones are laid over them, and so outdate nothing. */
  readonly answers: Part<ReadonlyArray<string>>
  readonly clusters: Part<ReadonlyArray<Cluster>>
  readonly outlines: ReadonlyArray<readonly [scope: string, Part<SavedOutline>]>
}

/** The first page, and the rows that a few answers would move up into it. */
const ROWS_SAVED = 20

/** A row may name a file in Claude Code's own folder, which the log does not fix. */
const keyOf = ({ project, preset }: Scope): string => JSON.stringify([project, preset, claudeConfigDirectory()])

/** One line for each answer, which begins with the id that it is about. */
const linesOf = ({ given, lasting, ungrouped }: Answers): ReadonlyArray<string> => [
  ...Array.from(given, ([id, answer]) => `${id} ${answer}`),
  ...Array.from(lasting, ([id, { answer, at }]) => `${id} ${answer} after ${at}`),
  ...Array.from(ungrouped, (id) => `${id} ungrouped`),
]

const clustersAnswered = (
  clusters: ReadonlyArray<Cluster>,
  before: ReadonlyArray<string>,
  answers: Answers,
): ReadonlySet<number> => {
  const differing = new Set(before)
  for (const line of linesOf(answers)) if (!differing.delete(line)) differing.add(line)
  if (differing.size === 0) return new Set()
  const ids = new Set(Array.from(differing, (line) => line.slice(0, line.indexOf(" "))))
  for (const id of answers.ungrouped) if (ids.has(problemTakenOut(id))) ids.add(id)
  const isAnswered = (id: string): boolean => ids.has(id)
  return new Set(
    clusters.flatMap(([own, problems], at) => (own.some(isAnswered) || problems.some(isAnswered) ? at : [])),
  )
}

const listAmong = (findings: Findings, among: ReadonlyArray<FixableFinding>, scope: Scope): ProblemList =>
  listProblems({ ...findings, around: () => among }, scope)

const shareOf = (cluster: number, { problems, mended, answered, beyondPreset, fixes }: ProblemList): Share => ({
  cluster,
  problems: problems.map((problem) => ({
    ...standingOf(problem),
    cluster,
    only: problem.findings.length === 1 ? problem.findings[0].id : undefined,
    finds: latestFinds(problem.findings),
  })),
  mended: mended.length > 0 ? mendedView(mended) : undefined,
  answered: answered.length,
  beyondPreset,
  waitingFixes: fixes.filter(({ status }) => status === "waiting").length,
})

const rankedIn = (shares: ReadonlyArray<Share>): ReadonlyArray<OutlinedProblem> =>
  inRankOrder(shares.flatMap(({ problems }) => problems))

const outlineOf = (
  findings: Findings,
  shares: ReadonlyArray<Share>,
  listIn: (cluster: number) => ProblemList,
  knownRows: ReadonlyMap<ProblemId, ProblemRow> = new Map(),
): Omit<Outline, "list"> => {
  const problemAt: Outline["problemAt"] = ({ id, cluster }) => listIn(cluster).problems.find((each) => each.id === id)
  const sumOf = (count: (share: Share) => number): number => shares.reduce((sum, share) => sum + count(share), 0)
  return {
    problems: rankedIn(shares),
    mended: shares.find(({ mended }) => mended)?.mended ?? mendedView([]),
    answered: sumOf(({ answered }) => answered),
    beyondPreset: sumOf(({ beyondPreset }) => beyondPreset),
    waitingFixes: sumOf(({ waitingFixes }) => waitingFixes),
    problemAt,
    rowOf: (outlined) => {
      const known = knownRows.get(outlined.id)
      const problem = known ? undefined : problemAt(outlined)
      return problem ? problemRow(problem, findings.load) : known
    },
  }
}

/** The outline with nothing saved: all findings make one share. */
export const outlineAfresh = (findings: Findings, scope: Scope): Outline => {
  const list = once(() => listProblems(findings, scope))
  return { ...outlineOf(findings, [shareOf(0, list())], list), list }
}

/** Has an outline for each project and for all, under the preset that the user has set. */
export const outlinesModel: ReadModel<SavedOutlines> = {
  name: "outlines",
  version: 4,
  dependsOn: [...findingsModel.dependsOn, "SettingChanged"],
  build: Effect.fnUntraced(function* (save) {
    const { preset } = settingsOf(yield* Store.use((store) => store.read(statusProjection)))
    return yield* askFindings((findings): SavedOutlines => {
      const clusters = clustersOf(findings.unanswered(), findings)
      const clusterOf = new Map(clusters.flatMap((members, at) => members.map(({ id }) => [id, at] as const)))
      const saveOutline = (scope: Scope): Part<SavedOutline> => {
        const members = groupedBy(findings.around(scope.project), ({ id }) => clusterOf.get(id) ?? 0)
        const listIn = memo((cluster: number) => listAmong(findings, members.get(cluster) ?? [], scope))
        const shares = Array.from(members.keys(), (cluster) => shareOf(cluster, listIn(cluster)))
        const { problems, rowOf } = outlineOf(findings, shares, listIn)
        const firstRows = problems.slice(0, ROWS_SAVED).flatMap((each) => rowOf(each) ?? [])
        // How a fix has worked out may be counted over the findings of other clusters.
        return save({ shares, firstRows: firstRows.filter(({ fix }) => !fix?.outcome.since) })
      }
      const projects = [undefined, ...findings.latestFinds().map(({ project }) => project)]
      return {
        answers: save(linesOf(findings.answers)),
        clusters: save(
          clusters.map(
            (members): Cluster => [members.map(({ id }) => id), [...new Set(members.map(({ problem }) => problem))]],
          ),
        ),
        outlines: projects.map((project) => [keyOf({ project, preset }), saveOutline({ project, preset })]),
      }
    })
  }),
}

/** Asks a question about findings that has the outline of one list to hand. */
export const askOutline = <A>(scope: Scope, question: (findings: Findings, outline: Outline) => A): Query<A> =>
  Effect.gen(function* () {
    const saved = yield* ask(outlinesModel, (root, load) => {
      const part = new Map(root.outlines).get(keyOf(scope))
      return part && { ...load(part), answers: load(root.answers), clusters: load(root.clusters) }
    })
    return yield* askFindings((findings) => {
      if (!saved) return question(findings, outlineAfresh(findings, scope))
      const listIn = memo((cluster: number) => {
        const [ids = []] = saved.clusters[cluster] ?? []
        return listAmong(findings, findings.withIds(ids, scope.project).toSorted(newestFirst), scope)
      })
      const answered = clustersAnswered(saved.clusters, saved.answers, findings.answers)
      const outdated = saved.shares.filter(({ cluster }) => answered.has(cluster))
      const rows = new Map(saved.firstRows.map((row) => [row.id, row]))
      for (const { problems } of outdated) for (const { id } of problems) rows.delete(id)
      const shares = [
        ...saved.shares.filter(({ cluster }) => !answered.has(cluster)),
        ...Array.from(answered, (cluster) => shareOf(cluster, listIn(cluster))),
      ]
      const list = once(() => listProblems(findings, scope))
      return question(findings, { ...outlineOf(findings, shares, listIn, rows), list })
    })
  })
