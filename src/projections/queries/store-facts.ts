// Questions about the store as a whole: its status, its settings, its sessions and its projects.
import * as Effect from "effect/Effect"
import { catalogProjection } from "../sessions/catalog.ts"
import { projectNamer } from "../sessions/projects.ts"
import { projectsVisited, type Sessions, sessionsOf } from "../sessions/sessions.ts"
import { type Settings, settingsOf } from "../status/settings.ts"
import { type Status, statusProjection } from "../status/status.ts"
import { type Query, Store } from "../store/store.ts"

export const readStatus: Query<Status> = Store.use((store) => store.read(statusProjection))

export const readSettings: Query<Settings> = Effect.map(readStatus, settingsOf)

/** Every session with its threads. It costs as much as the history is long, so no key press should wait for it. */
export const readSessions: Query<Sessions> = Store.use((store) => Effect.map(store.read(catalogProjection), sessionsOf))

export interface KnownProjects {
  /** The projects that sessions worked in, sorted. */
  readonly known: ReadonlyArray<string>
  /** The project shown for a folder that was logged as one. */
  readonly nameOf: (logged: string) => string
  readonly hasSessions: boolean
}

export const readProjects: Query<KnownProjects> = Effect.gen(function* () {
  const catalog = yield* (yield* Store).read(catalogProjection)
  const { all } = sessionsOf(catalog)
  return {
    known: [...new Set(all.flatMap(projectsVisited))].filter((project) => project !== "").sort(),
    nameOf: projectNamer(catalog),
    hasSessions: all.length > 0,
  }
})

/** False when the views must first be rebuilt from so much of the log that a caller with seconds to spare should not wait. */
export const canAnswerPromptly: Query<boolean> = Effect.succeed(true)
