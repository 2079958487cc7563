import type { SessionId } from "../../events/ids.ts"
import { isOwnRuleFile, ruleHash } from "../../events/markers.ts"
import { fileName, pathWithin } from "../../events/paths.ts"
import { once } from "../memo.ts"
import type { Checkouts } from "../sessions/checkouts.ts"
import type { Session } from "../sessions/sessions.ts"
import { entryPath, subsumes } from "./claude-code/permissions.ts"
import { RULES_FILE, scopedFileEnding } from "./fix.ts"
import { loadsFor } from "./rule-reach.ts"
import { type AgentFile, filesOf, type Setup } from "./setup.ts"
import { covers, makeWordingIndex, type Wording, wordingOf } from "./wording.ts"

/** Whether a project already has a change, and since when. */
export interface Presence {
  /** The file that holds it, relative to the project if it is inside. */
  readonly file: string | null
  /** What that file says, where that is not the change word for word. */
  readonly heldAs: string | undefined
  readonly heldSince: number | undefined
  readonly effectiveSince: number | undefined
  /** The sessions that were seen to load it. */
  readonly loadedIn: ReadonlyMap<SessionId, number>
  readonly removedAt: number
}

interface Held {
  readonly file: AgentFile
  readonly text: string
  readonly since: number
}

export const isInPlace = ({ heldSince, effectiveSince }: Presence): boolean =>
  (heldSince ?? effectiveSince) !== undefined

/** Another scoped rule's file holds only for its own paths, however like this rule its words are. */
const isScopedApart = (path: string, rule: string): boolean =>
  isOwnRuleFile(path) && fileName(path) !== fileName(RULES_FILE) && !path.endsWith(scopedFileEnding(rule))

/** The files that bear on one project, and when its sessions loaded our rules. */
export interface ProjectFiles {
  readonly files: ReadonlyArray<AgentFile>
  /** By the hashes of a rule file's lines. */
  readonly loads: ReadonlyArray<readonly [string, ReadonlyArray<readonly [SessionId, number]>]>
}

export const projectFiles = (setup: Setup, project: string, sessions: ReadonlyArray<Session>): ProjectFiles => {
  const sessionOf = new Map<string, SessionId>(sessions.flatMap(({ id, threads }) => threads.map((each) => [each, id])))
  const loads = Array.from(setup.loads, ([hashes, threads]) => {
    const here = [...threads].flatMap(([thread, at]) => {
      const session = sessionOf.get(thread)
      return session === undefined ? [] : [[session, at] as const]
    })
    return [hashes, here] as const
  })
  return { files: filesOf(setup, project), loads: loads.filter(([, here]) => here.length > 0) }
}

/** Answers questions about one project, reading its files' lines only once and only if asked. */
export const presenceIn = (project: string, { files, loads }: ProjectFiles, checkouts: Checkouts) => {
  const held = (pick: (file: AgentFile) => AgentFile["rules"]): ReadonlyArray<Held> =>
    files.flatMap((file) => pick(file).map(([text, since]) => ({ file, text, since })))
  const guards = once(() => held((file) => file.guards))
  const rules = once(() => held((file) => file.rules))
  const index = once(() => {
    const lines = makeWordingIndex<Held & { readonly wording: Wording }>()
    for (const line of rules()) {
      const wording = wordingOf(line.text)
      lines.add(wording, { ...line, wording })
    }
    return lines
  })
  const removed = once(() => held((file) => file.removed))
  const removedRules = once(
    () =>
      new Map(
        removed()
          .filter(({ file }) => isOwnRuleFile(file.path))
          .map(({ text, since }) => [ruleHash(text), since]),
      ),
  )
  const ownRules = once(
    () =>
      new Map(
        rules()
          .filter(({ file }) => isOwnRuleFile(file.path))
          .map((line) => [ruleHash(line.text), line]),
      ),
  )
  const named = (found: Held | undefined): string | null =>
    found ? (pathWithin(project, found.file.path) ?? found.file.path) : null

  /** An entry is in place if one holds for sessions at the top, and in each subfolder that they have started in. */
  const holderOf = (entry: string): Held | undefined => {
    const holders = ["", ...checkouts.subfolders()].map((below) => {
      const holding = guards().filter((held) => subsumes(held, entry, { top: entryPath(project), below }))
      return holding.find(({ text }) => text === entry) ?? holding[0]
    })
    return holders.includes(undefined) ? undefined : holders.at(-1)
  }

  const ofGuard = (entries: ReadonlyArray<string>): Presence => {
    const holders = entries.map(holderOf)
    const found = holders.includes(undefined) ? undefined : holders[0]
    const since = found && Math.max(...holders.map((holder) => holder?.since ?? 0))
    return {
      file: named(found),
      heldAs: found?.text === entries[0] ? undefined : found?.text,
      heldSince: since,
      effectiveSince: since,
      loadedIn: new Map(),
      removedAt: removed().findLast(({ text }) => entries.includes(text))?.since ?? 0,
    }
  }

  const loadsOf = (hash: string, after: number): Map<SessionId, number> => {
    const loadedIn = new Map<SessionId, number>()
    for (const [hashes, sessions] of loads) {
      for (const [session, at] of hashes.includes(hash) ? sessions : []) {
        if (at > after) loadedIn.set(session, Math.min(at, loadedIn.get(session) ?? at))
      }
    }
    return loadedIn
  }

  /** `wording` also finds the rule in the user's own words, in any file of instructions that loads for `paths`. */
  const ofRule = (rule: string, wording: Wording, paths: ReadonlyArray<string>): Presence => {
    const hash = ruleHash(rule)
    const removedAt = removedRules().get(hash) ?? 0
    const exact = ownRules().get(hash)
    const found =
      exact ??
      index()
        .near(wording, 0.5)
        .find(
          (line) =>
            covers(line.wording, wording) && !isScopedApart(line.file.path, rule) && loadsFor(line.file.paths, paths),
        )
    const isOurs = found === undefined || isOwnRuleFile(found.file.path)
    const loadedIn = isOurs ? loadsOf(found ? ruleHash(found.text) : hash, removedAt) : new Map<SessionId, number>()
    const firstLoad = loadedIn.size > 0 ? [...loadedIn.values()].reduce((a, b) => Math.min(a, b)) : undefined
    return {
      file: named(found),
      heldAs: exact ? undefined : found?.text,
      heldSince: found?.since,
      // Loads are logged only for our own files. Claude Code loads the user's in every session.
      effectiveSince: isOurs ? firstLoad : found.since,
      loadedIn,
      removedAt,
    }
  }

  return { holds: (entry: string): boolean => holderOf(entry) !== undefined, ofGuard, ofRule }
}
