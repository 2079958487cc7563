// Findings as the read model keeps them: a short entry for lists and counts, which names the part that holds the rest.
import type { Answer } from "../../events/finding-events.ts"
import type { ProblemId, SessionId, ThreadId } from "../../events/ids.ts"
import type { Entry } from "../../events/transcript-events.ts"
import { memo } from "../memo.ts"
import type { Catalog } from "../sessions/catalog.ts"
import type { Session, Sessions } from "../sessions/sessions.ts"
import type { EntryOffsets } from "../sessions/thread-entries.ts"
import type { Load, Part, Save } from "../store/model-file.ts"
import type { ListedCause } from "./cause.ts"
import type { Span } from "./cost.ts"
import type { Finding } from "./merge.ts"

/** All that is needed to show a conversation in one thread, without the catalog. */
export interface ThreadSource {
  readonly thread: ThreadId
  readonly offsets: EntryOffsets
  readonly cwd: string
  /** Set if its session worked in several projects: where the thread opened, and the rows written elsewhere. */
  readonly moves?: { readonly openedIn: string; readonly rows: Readonly<Record<string, string>> }
}

interface StoredFinding {
  readonly finding: Finding
  /** The session whose file holds it. For a fork's copy, that may not be the one that it is shown under. */
  readonly foundIn: { readonly id: SessionId; readonly cwd: string } | undefined
  readonly source: Part<ThreadSource>
}

type Brief = "id" | "kind" | "also" | "method" | "sessionId" | "project" | "at" | "foundAt" | "reasons" | "minor"

export interface ListedFinding extends Pick<Finding, Brief | "standIns" | "standsFor"> {
  readonly problem: ProblemId
  readonly cause?: ListedCause | undefined
  readonly span?: Span | undefined
  readonly hasPushback?: true | undefined
  readonly stored: Part<StoredFinding>
  /** Set by `underPreset` when a secondary kind has taken the place of its main one. */
  readonly isRelabelled?: boolean
  readonly isUngrouped?: true
  /** Never saved: queries lay the user's answers over the list. */
  readonly answer?: Exclude<Answer, "undo"> | undefined
}

/** A finding answered wrong or not-agent is no evidence. A hidden one still is. */
export const isEvidence = ({ answer }: Pick<ListedFinding, "answer">): boolean =>
  answer === undefined || answer === "hide"

/** A prompt that was said again is listed as a finding is, to be shown and answered, but is not counted as one. */
export const isFinding = ({ kind }: Pick<Finding, "kind">): boolean => kind !== "said_again"

export const pushbackIn = ({ quotes }: Pick<Finding, "quotes">): true | undefined =>
  quotes.some(({ role }) => role === "pushback") || undefined

export const newestFirst = (a: Pick<Finding, "at" | "id">, b: Pick<Finding, "at" | "id">): number =>
  b.at - a.at || (a.id < b.id ? -1 : 1)

const sourceOf = (catalog: Catalog, sessions: Sessions, thread: ThreadId): ThreadSource => {
  const { commits = [], superseded = 0, covered = 0 } = catalog.readings.get(thread) ?? {}
  const source = { thread, offsets: { commits, superseded, covered }, cwd: catalog.threads.get(thread)?.cwd ?? "" }
  if (!sessions.ofThread.get(thread)?.stays.length) return source
  const moved = catalog.moves.get(thread)?.flatMap(({ rows }) => rows) ?? []
  const rows = Object.fromEntries(moved.map((uuid) => [uuid, sessions.projectOfRow(thread, uuid)]))
  return { ...source, moves: { openedIn: sessions.projectOfRow(thread, ""), rows } }
}

/** Gives a function that saves a finding and returns its entry for the list. */
export const findingSaver = (
  catalog: Catalog,
  sessions: Sessions,
  save: Save,
): ((found: Finding) => Omit<ListedFinding, "problem">) => {
  const savedSource = memo((thread: ThreadId) => save(sourceOf(catalog, sessions, thread)))
  const briefly = (session: Session | undefined): StoredFinding["foundIn"] =>
    session && { id: session.id, cwd: session.cwd }
  return (finding) => ({
    id: finding.id,
    kind: finding.kind,
    also: finding.also,
    method: finding.method,
    sessionId: finding.sessionId,
    project: finding.project,
    at: finding.at,
    foundAt: finding.foundAt,
    reasons: finding.reasons,
    minor: finding.minor,
    standIns: finding.standIns,
    standsFor: finding.standsFor,
    hasPushback: pushbackIn(finding),
    stored: save({
      finding,
      foundIn: briefly(sessions.ofThread.get(finding.thread)),
      source: savedSource(finding.thread),
    }),
  })
}

/** The whole finding, under the kinds and with the answer that its entry has. */
export const inFull = ({ stored, kind, also, answer }: ListedFinding, load: Load): Finding => ({
  ...load(stored).finding,
  kind,
  also,
  answer,
})

/** What a thread said while it was in one project, and the folder that its paths are shown from. */
export const saidIn = (
  project: string,
  { cwd, moves }: ThreadSource,
  entries: ReadonlyArray<Entry>,
): { readonly entries: ReadonlyArray<Entry>; readonly cwd: string } => {
  if (!moves) return { entries, cwd }
  const rows = new Map(Object.entries(moves.rows))
  return {
    entries: entries.filter(({ uuid }) => (rows.get(uuid) ?? moves.openedIn) === project),
    cwd: moves.openedIn === project ? cwd : project,
  }
}
