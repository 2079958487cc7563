import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { digest } from "../../events/ids.ts"
import type { LogError } from "../../events/log/event-log.ts"
import { groupedBy } from "../memo.ts"
import { type Catalog, catalogProjection } from "../sessions/catalog.ts"
import { projectsVisited, type Sessions } from "../sessions/sessions.ts"
import type { SnapshotName } from "../store/snapshots.ts"
import { Store } from "../store/store.ts"
import { repeatsAmong } from "./find-repeats.ts"
import { messagesIn } from "./messages.ts"
import { PROMPTS_VERSION, readPromptIndex, typedThreads } from "./read-messages.ts"
import { isOften, Repeat } from "./repeat.ts"

const REPEATS: SnapshotName = { name: "repeats", version: PROMPTS_VERSION }

const ProjectRepeats = Schema.Struct({
  project: Schema.String,
  /** A hash of all that they were found from. */
  inputs: Schema.String,
  repeats: Schema.Array(Repeat),
  /** The slash commands that were typed there. */
  commands: Schema.Array(Schema.String),
})
export type ProjectRepeats = typeof ProjectRepeats.Type

const isSaved = Schema.is(Schema.Array(ProjectRepeats))

/** What was said again in each project. Only one whose sessions have changed is looked at again. */
export const readRepeats = Effect.fnUntraced(function* (
  catalog: Catalog,
  sessions: Sessions,
): Effect.fn.Return<ReadonlyArray<ProjectRepeats>, LogError, Store> {
  const store = yield* Store
  const snapshot = yield* store.loadSnapshot(REPEATS)
  const { cursor } = yield* store.viewed(catalogProjection)
  const saved = snapshot?.cursor.file === cursor.file && isSaved(snapshot.state) ? snapshot.state : []
  const savedBy = new Map(saved.map((each) => [each.inputs, each]))

  const visits = sessions.all
    .filter(({ isHeadless }) => !isHeadless)
    .flatMap((session) =>
      projectsVisited(session).map((project) => ({
        project,
        session: session.id,
        threads: typedThreads(catalog, session),
      })),
    )
  const found: Array<ProjectRepeats> = []
  for (const [project, own] of groupedBy(visits, (visit) => visit.project)) {
    if (project === "" || !isOften(own)) continue
    const threads = own.flatMap((visit) => visit.threads)
    const inputs = digest(JSON.stringify([own, threads.map((thread) => catalog.readings.get(thread)?.commits.at(-1))]))
    const known = savedBy.get(inputs)
    if (known) {
      found.push(known)
      continue
    }
    const index = yield* readPromptIndex(project, threads)
    const commands = index.threads.flatMap(({ prompts }) => prompts.flatMap(({ command }) => command ?? []))
    const repeats = repeatsAmong(messagesIn(project, index, { catalog, sessions }))
    found.push({ project, inputs, repeats, commands: [...new Set(commands)] })
  }
  if (found.length !== saved.length || found.some(({ inputs }) => !savedBy.has(inputs)))
    yield* store.saveSnapshot(REPEATS, { cursor, state: found })
  return found
})
