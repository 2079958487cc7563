// Questions about the store as a whole: its status, its settings, its sessions and its projects.
import * as Effect from "effect/Effect"
import { tagsOf } from "../../events/select-events.ts"
import { ThreadEvent } from "../../events/thread-events.ts"
import { type Setup, setupProjection } from "../fixes/setup.ts"
import { judgeProgressProjection, wasJudged } from "../jobs/progress.ts"
import { catalogProjection } from "../sessions/catalog.ts"
import { type ProjectNames, projectNamesOf, shownProject } from "../sessions/projects.ts"
import { projectsVisited, type Sessions, sessionsOf } from "../sessions/sessions.ts"
import { type Settings, settingsOf } from "../status/settings.ts"
import { type Status, statusProjection } from "../status/status.ts"
import { ask, type ReadModel } from "../store/read-model.ts"
import { type Query, Store } from "../store/store.ts"

export const readStatus: Query<Status> = Store.use((store) => store.read(statusProjection))

export const readSettings: Query<Settings> = Effect.map(readStatus, settingsOf)

export const readSetup: Query<Setup> = Store.use((store) => store.read(setupProjection))

/** Every session with its threads. It costs as much as the history is long, so no key press should wait for it. */
export const readSessions: Query<Sessions> = Store.use((store) => Effect.map(store.read(catalogProjection), sessionsOf))

export interface SessionCounts {
  /** Those that have turns. */
  readonly read: number
  /** Whether the judge has read any of them. */
  readonly wasJudged: boolean
}

interface SavedProjects {
  readonly names: ProjectNames
  /** By project, with `null` for all of them. */
  readonly counts: ReadonlyArray<readonly [string | null, SessionCounts]>
}

const NO_SESSIONS: SessionCounts = { read: 0, wasJudged: false }

export const projectsModel: ReadModel<SavedProjects> = {
  name: "projects",
  version: 2,
  dependsOn: [...tagsOf(ThreadEvent), "WindowRead"],
  build: Effect.fnUntraced(function* () {
    const store = yield* Store
    const judge = yield* store.read(judgeProgressProjection)
    const catalog = yield* store.read(catalogProjection)
    const counts = new Map<string | null, SessionCounts>()
    for (const session of sessionsOf(catalog).all) {
      for (const project of [null, ...projectsVisited(session)]) {
        const before = counts.get(project) ?? NO_SESSIONS
        counts.set(project, {
          read: before.read + Number(session.turns > 0),
          wasJudged: before.wasJudged || wasJudged(judge, session),
        })
      }
    }
    return { names: projectNamesOf(catalog), counts: [...counts] }
  }),
}

export interface KnownProjects {
  /** The projects that sessions worked in, sorted. */
  readonly known: ReadonlyArray<string>
  /** The project shown for a folder that was logged as one. */
  readonly nameOf: (logged: string) => string
  readonly hasSessions: boolean
  /** An absent project stands for all of them. */
  readonly sessionsIn: (project: string | undefined) => SessionCounts
}

export const readProjects: Query<KnownProjects> = ask(projectsModel, ({ names, counts }) => ({
  known: counts.flatMap(([project]) => project || []).sort(),
  nameOf: shownProject(names),
  hasSessions: counts.length > 0,
  sessionsIn: (project) => new Map(counts).get(project ?? null) ?? NO_SESSIONS,
}))
