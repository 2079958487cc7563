import * as Clock from "effect/Clock"
import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import type { Erasure } from "../../../events/erasure-events.ts"
import type { EventLog, LogError } from "../../../events/log/event-log.ts"
import { fileName } from "../../../events/paths.ts"
import { Disk, nodeDisk } from "../../../events/platform/disk.ts"
import { exists } from "../../../events/platform/files.ts"
import { absolutePath } from "../../../events/store-paths.ts"
import { tidyUpWrites } from "../../../pipeline/apply/write-turns.ts"
import { installedGuards } from "../../../projections/fixes/setup.ts"
import { previewErasure } from "../../../projections/queries/erasure-preview.ts"
import { readProjects, readSessions, readSetup } from "../../../projections/queries/store-facts.ts"
import { type Catalog, catalogProjection } from "../../../projections/sessions/catalog.ts"
import { placesIn, projectNamer } from "../../../projections/sessions/projects.ts"
import { writtenName } from "../../../projections/sessions/session-groups.ts"
import { type Session, workedIn } from "../../../projections/sessions/sessions.ts"
import { shellQuoted } from "../../../projections/shell/words.ts"
import { Store } from "../../../projections/store/store.ts"
import { byId, namedProject, projectAt } from "../../actions/query.ts"
import { type Refusal, refuse } from "../../actions/refusal.ts"
import { withStore } from "../../actions/with-store.ts"
import { keepGuards } from "../../guard/keep-guards.ts"
import { hint } from "../../hints/hint.ts"
import { counted, day, shortId, shortPath } from "../../views/words.ts"
import { confirm } from "../confirm.ts"
import { jsonFlag, switchFlag, textFlag, timeFlag } from "../flags.ts"
import { aside, printJson, say } from "../output.ts"
import { logProgress } from "../progress.ts"

const OTHER_SESSIONS_NAMED = 5

interface Choice {
  readonly erase: Erasure
  readonly name: string
  /** Whether the user meant this session, as against one that only shares turns with it. */
  readonly covers: (session: Session) => boolean
}

/** A name that the session shares with another conversation is left out, or that one would go too. */
const erasureOf = (catalog: Catalog, { threads }: Session): Erasure => {
  const opened = [...catalog.threads.values()]
  const others = new Set(opened.flatMap((one) => (threads.includes(one.thread) ? [] : [one.session, writtenName(one)])))
  const names = new Set(opened.filter(({ thread }) => threads.includes(thread)).map(writtenName))
  return { sessions: [...names].filter((name) => !others.has(name)), threads, projects: [] }
}

const ofSession = (catalog: Catalog, sessions: ReadonlyArray<Session>, typed: string): Effect.Effect<Choice, Refusal> =>
  Effect.map(byId(sessions, typed, "session", "log --type ThreadOpened"), (chosen) => ({
    erase: erasureOf(catalog, chosen),
    name: `session ${chosen.id} in ${shortPath(chosen.project)}`,
    covers: (session) => session.id === chosen.id,
  }))

const ofProject = Effect.fnUntraced(function* (
  catalog: Catalog,
  typed: string,
): Effect.fn.Return<Choice, Refusal | LogError, Store | EventLog> {
  // What a project's files hold outlasts its sessions, and must not be left beyond reach.
  const { files, applied, writes } = yield* readSetup
  const changes = [...applied.values(), ...Array.from(writes.values(), ({ began }) => began)]
  const stored = [...files.keys(), ...changes.map(({ project }) => project)]
  const project = yield* namedProject(typed, stored)
  const shownAs = projectNamer(catalog)
  const logged = placesIn(catalog).map((place) => place.project)
  const projects = [...new Set([project, ...logged.filter((candidate) => shownAs(candidate) === project)])]
  // A view may settle for the project around a folder. Here a mistyped name would erase the current one.
  const folder = absolutePath(typed)
  const isMeant =
    [project, fileName(project)].includes(typed) ||
    projects.includes(folder) ||
    (typed !== "" && exists(folder) && projectAt(yield* readProjects, folder) === project)
  if (!isMeant) {
    return yield* refuse(
      `"${typed}" is not a project. To forget the one around it, give --project ${shellQuoted(project)}`,
    )
  }
  return {
    erase: { sessions: [], projects },
    name: `the project ${shortPath(project)}`,
    covers: (session) => workedIn(session, project),
  }
})

const ofTime = Effect.fnUntraced(function* (
  before: number,
): Effect.fn.Return<Choice, Refusal | LogError, Store | EventLog> {
  const when = `${day(before)}, ${new Date(before).toTimeString().slice(0, 5)}`
  if (before > (yield* Clock.currentTimeMillis)) {
    return yield* refuse(`${when} is still to come. To forget everything so far, give --before 0m.`)
  }
  return { erase: { sessions: [], projects: [], before }, name: `everything before ${when}`, covers: () => true }
})

const sharedWith = (others: ReadonlyArray<Session>): string => {
  if (others.length === 0) return ""
  const ids = others.slice(0, OTHER_SESSIONS_NAMED).map(({ id }) => shortId(id))
  const list = [...ids, ...(others.length > ids.length ? ["…"] : [])].join(", ")
  return ` The turns it shares with ${counted(others.length, "other session")} (${list}) go from there too.`
}

/** A guard's hook is in the project's settings, but what it enforces is in the store. */
const guardsLost = (count: number): string =>
  count === 0
    ? ""
    : ` That leaves ${counted(count, "guard")} in its settings with nothing to enforce: run ${hint("fix undo")} first.`

const flags = {
  session: textFlag("session", "ID", "One session, with its subagents"),
  project: textFlag("project", "DIR", "Every session of a project so far"),
  before: timeFlag("before", "Everything said before: 30d, 2026-03-01"),
  yes: switchFlag("yes", "Do not ask"),
  json: jsonFlag,
}

export const forget = Command.make("forget", flags, ({ session, project, before, yes, json }) => {
  const { disk, step } = logProgress(nodeDisk)
  return withStore(
    Effect.gen(function* () {
      const catalog = yield* (yield* Store).read(catalogProjection)
      const { all } = yield* readSessions
      const [choice, ...more] = [
        ...(session === undefined ? [] : [ofSession(catalog, all, session)]),
        ...(project === undefined ? [] : [ofProject(catalog, project)]),
        ...(before === undefined ? [] : [ofTime(before)]),
      ]
      if (!choice || more.length > 0) return yield* refuse("Give one of --session ID, --project DIR and --before TIME.")
      const { erase, name, covers } = yield* choice

      const { turns, findings, threads } = yield* step("Finding what would go", previewErasure(erase))
      const touched = all.filter((candidate) => candidate.threads.some((id) => threads.has(id)))
      const sessions = touched.filter(covers).length
      const amount = `${counted(turns.size, "turn")} and ${counted(findings.size, "finding")} in ${counted(sessions, "session")}`
      const guards = installedGuards(yield* readSetup).filter((each) => erase.projects.includes(each.project))
      yield* (json ? aside : say)(
        `This erases ${name} from the store: ${amount}.${sharedWith(touched.filter((other) => !covers(other)))} ` +
          "It cannot be undone, and that text will not be read again. Spend, settings and Claude Code's own transcripts stay." +
          guardsLost(guards.length),
      )
      yield* confirm("Erase it?", yes)
      // Afterwards the log may no longer say where a killed `fix` left its draft.
      yield* tidyUpWrites
      yield* step("Erasing", (yield* Store).erase(erase))
      yield* keepGuards
      yield* json ? printJson({ sessions, turns: turns.size, findings: findings.size }) : say("Erased.")
    }),
  ).pipe(Effect.provideService(Disk, disk))
}).pipe(Command.withDescription("Erase a session, a project or old history from the store"))
