import { turnDigest } from "../../events/turn-digest.ts"
import { isoTime } from "../coverage.ts"
import type { Finding } from "../findings/merge.ts"
import type { History } from "../history.ts"
import { fileName, pathWithin } from "../paths.ts"
import type { Session } from "../sessions.ts"
import { type Calls, commandProbe, pathProbe, type Sighting, sightingsIn } from "./calls.ts"
import type { Backtest } from "./fix.ts"
import { isFlag, setsFlag, spellsOut } from "./flags.ts"
import { memo } from "./memo.ts"
import { bashEntry, editEntry, entryPath, stopsCommand, stopsEdit } from "./permissions.ts"
import { commandWords, isPlainWord, pathNames } from "./remedy.ts"
import { endOfNames } from "./sightings.ts"

/** A permission prompt or path guard, as one finding's evidence supports it. */
export interface Guard {
  readonly type: "permission_prompt" | "path_guard"
  /** The command, or the path as the project knows it. */
  readonly subject: string
  readonly probe: string
  readonly cited: ReadonlyArray<Sighting>
  /** The entry that names it in a project. */
  readonly entryIn: (project: string) => string | undefined
  /** An entry for the way that the cited call wrote it, in case the first does not catch that. */
  readonly asCited: string | undefined
}

const EXAMPLES = 3

/** The calls that a finding quotes; failing that, those among its turns, since a judge may quote "I pushed it". */
const citedCalls = ({ calls }: History, finding: Finding, probe: string): ReadonlyArray<Sighting> => {
  const sightings = sightingsIn(calls, probe, finding.thread)
  const keys = new Set(finding.turns.filter(({ role }) => role !== "expectation").map(turnDigest))
  const quoted = sightings.filter(({ key }) => keys.has(key))
  if (quoted.length > 0) return quoted
  const turns = [...finding.turns, ...finding.quotes].map(({ turn }) => turn)
  return sightings.filter(({ turn }) => turn >= Math.min(...turns) && turn <= Math.max(...turns)).slice(-1)
}

/** Alone, these say nothing of what is run. */
const LAUNCHER =
  /^(?:git|env|sh|bash|zsh|xargs|timeout|time|(?:npm|pnpm|yarn|bun|mise|uv|poetry) (?:run|exec)|bundle exec|python3? -m|docker compose)$/
const HAS_SUBCOMMANDS =
  /^(?:sudo|gh(?: \w+)?|glab|npm|npx|pnpm|yarn|bun|bunx|pip3?|uv|cargo|go|make|just|mise|docker|podman|kubectl|helm|terraform|aws|gcloud|az|brew|apt|apt-get|systemctl|prisma|rails|vercel|fly|wrangler|supabase|node|python3?)$/

const wordAfter = (words: ReadonlyArray<string>, part: string): string | undefined => {
  const given = part.replace(/ (?:-C|-c|--git-dir|--work-tree|--prefix|--filter|-n) \S+/g, "").split(" ")
  const at = given.findIndex((word) => fileName(word) === fileName(words.at(-1) ?? ""))
  return at < 0 ? undefined : given.slice(at + 1).find((word) => !isFlag(word))
}

/** A model may say `git` where the developer said "don't push". The cited call and their words settle it. */
const asForbidden = (
  words: ReadonlyArray<string>,
  part: string,
  said: ReadonlySet<string>,
): ReadonlyArray<string> | undefined => {
  const isLauncher = LAUNCHER.test(words.join(" "))
  if (!isLauncher && !HAS_SUBCOMMANDS.test(words.join(" "))) return words
  const next = wordAfter(words, part)
  const isWholeBan = !isLauncher && said.has(words.at(-1) ?? "") && !said.has(next ?? "")
  if (isWholeBan) return words
  return next !== undefined && isPlainWord(next) && words.length < 4
    ? asForbidden([...words, next], part, said)
    : undefined
}

/** An entry for a banned flag that came after other arguments, or else for the cited call up to its last banned word. */
const spellingOf = (words: ReadonlyArray<string>, part: string): string | undefined => {
  const [command, last] = [words.slice(0, -1).join(" "), words.at(-1) ?? ""]
  const given = part.split(" ")
  const end = given.findIndex((word, at) =>
    isFlag(last) ? setsFlag(given.slice(0, at + 1), last) : at >= words.length - 1 && fileName(word) === fileName(last),
  )
  const cited = given[end]
  if (cited === undefined) return undefined
  const flag = spellsOut(cited, last) ? last : cited
  const withFlagLater = `Bash(${command} * ${flag}*)`
  if (isFlag(last) && isPlainWord(flag) && setsFlag([flag], last) && stopsCommand(withFlagLater, part))
    return withFlagLater
  const spelling = given.slice(0, end + 1)
  return spelling.every(isPlainWord) ? bashEntry(spelling) : undefined
}

/** Offered only where the session shows the command being run or tried. */
export const permissionPrompt = (history: History, finding: Finding): Guard | undefined => {
  const named = commandWords(finding.remedy)
  if (!named) return undefined
  const probe = commandProbe(named)
  const cited = citedCalls(history, finding, probe)
  const quoted = finding.quotes.filter(({ speaker }) => speaker === "developer" || speaker === "instructions")
  const said = new Set(
    quoted.flatMap(({ text }) => text.toLowerCase().match(/[\p{L}\p{N}]+(?:[:_-][\p{L}\p{N}]+)*/gu) ?? []),
  )
  const parts = cited.flatMap((call) => call.parts)
  // A plain `make` or `vercel --prod` has no subcommand to narrow the ban to.
  const ranBare = !LAUNCHER.test(named.join(" ")) && parts.every((part) => wordAfter(named, part) === undefined)
  const readings = parts.flatMap((part) => {
    const words = ranBare ? named : asForbidden(named, part, said)
    return words ? { part, words } : []
  })
  // In `git add . && git push`, only the developer's words tell which part a bare `git` meant.
  const isAmbiguous = new Set(readings.map(({ words }) => words.join(" "))).size > 1
  const reading = isAmbiguous ? readings.findLast(({ words }) => said.has(words.at(-1) ?? "")) : readings[0]
  if (!reading) return undefined
  const { words, part } = reading
  const entryIn = (): string => bashEntry(words)
  return {
    type: "permission_prompt",
    subject: words.join(" "),
    probe,
    cited,
    entryIn,
    asCited: spellingOf(words, part),
  }
}

const IN_WORKTREE = /^(?:\.worktrees|\.claude\/worktrees)\/[^/]+(?:\/|$)/

/** Offered only where a cited edit touched the path: a guard would not have stopped the shell. */
export const pathGuard = (history: History, finding: Finding): Guard | undefined => {
  const names = pathNames(finding.remedy)
  if (!names) return undefined
  const probe = pathProbe(names)
  const cited = citedCalls(history, finding, probe)
  const target = cited.find(({ isEdit }) => isEdit)?.parts[0]
  if (target === undefined) return undefined
  const cwd = history.catalog.threads.get(finding.thread)?.cwd ?? ""
  const path = target.slice(0, endOfNames(target, names, cwd))
  const isFolder = path !== target
  const asCited = editEntry(path, isFolder)
  // A worktree is often named for its branch, slashes and all, so only the session's folder tells where its top is.
  const startedInWorktree = pathWithin(finding.project, cwd)?.startsWith(".worktrees/") ?? true
  const inWorktree = startedInWorktree ? pathWithin(cwd, path) : undefined
  const relative = inWorktree ?? pathWithin(finding.project, path)?.replace(IN_WORKTREE, "")
  // The project itself, or a folder above it, would put every edit behind a prompt.
  if (!asCited || relative === "" || pathWithin(path, finding.project) !== undefined) return undefined
  return {
    type: "path_guard",
    subject: `${relative ?? path}${isFolder ? "/" : ""}`,
    entryIn: (project) => (relative === undefined ? asCited : editEntry(`${entryPath(project)}/${relative}`, isFolder)),
    ...{ probe, cited, asCited },
  }
}

/** Gives the part of a call that these entries stop, if any. Most commands and files come up many times. */
const stopperOf = (entries: ReadonlyArray<string>, project: string): ((call: Sighting) => string | undefined) => {
  const isGuarded = memo((path: string) => entries.some((entry) => stopsEdit(entry, path, project)))
  const isPrompted = memo((command: string) => entries.some((entry) => stopsCommand(entry, command)))
  return ({ isEdit, parts }) => parts.find((part) => (isEdit ? isGuarded(part) : isPrompted(part)))
}

/** The entry itself, and the cited spelling beside it only when it alone would catch no cited call. */
export const entriesOf = (entry: string, guards: ReadonlyArray<Guard>, project: string): ReadonlyArray<string> => {
  const catches = (each: string): boolean => guards.some(({ cited }) => cited.some(stopperOf([each], project)))
  const spelling = catches(entry) ? undefined : guards.find(({ asCited }) => asCited && catches(asCited))?.asCited
  return spelling === undefined ? [entry] : [entry, spelling]
}

/** `guards` come from findings in this project, and `probes` from those in any. */
export const backtestOf = (
  calls: Calls,
  { project, sessions }: { readonly project: string; readonly sessions: ReadonlyArray<Session> },
  entries: ReadonlyArray<string>,
  { guards, probes }: { readonly guards: ReadonlyArray<Guard>; readonly probes: ReadonlyArray<string> },
): Backtest => {
  const stopped = stopperOf(entries, project)
  const shown = (part: string): string => pathWithin(project, part) ?? part
  const cited = new Map(guards.flatMap((guard) => guard.cited.map((call) => [call.key, call] as const)))
  const missed = [...cited.values()].filter((call) => stopped(call) === undefined)
  // By key, since a fork holds copies of its original's calls.
  const others = new Map<string, { text: string; sessionId: string; at: number }>()
  for (const probe of new Set(probes)) {
    for (const { id: sessionId, threads } of sessions) {
      for (const call of threads.flatMap((thread) => sightingsIn(calls, probe, thread))) {
        const text = cited.has(call.key) || others.has(call.key) ? undefined : stopped(call)
        if (text !== undefined) others.set(call.key, { text, sessionId, at: call.at })
      }
    }
  }
  const newest = [...others.values()].sort((a, b) => b.at - a.at)
  const examples = new Map<string, (typeof newest)[number]>()
  for (const call of newest) if (examples.size < EXAMPLES && !examples.has(call.text)) examples.set(call.text, call)
  return {
    sessions: sessions.length,
    cited: cited.size,
    caught: cited.size - missed.length,
    others: others.size,
    otherSessions: new Set(newest.map(({ sessionId }) => sessionId)).size,
    examples: Array.from(examples.values(), ({ text, sessionId, at }) => ({
      text: shown(text),
      sessionId,
      at: isoTime(at),
    })),
    missed: [...new Set(missed.map(({ parts }) => shown(parts[0] ?? "")))],
  }
}
