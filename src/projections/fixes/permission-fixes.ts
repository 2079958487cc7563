import { type ThreadId, turnDigest } from "../../events/ids.ts"
import { pathWithin } from "../../events/paths.ts"
import { type Calls, type PartsOf, searchCalls } from "../calls/calls.ts"
import { endOfNames, partsRunning, partsTouching } from "../calls/parts.ts"
import type { Finding } from "../findings/merge.ts"
import type { Catalog } from "../sessions/catalog.ts"
import type { Checkouts } from "../sessions/checkouts.ts"
import type { Sessions } from "../sessions/sessions.ts"
import { isFlag } from "../shell/flags.ts"
import { programName } from "../shell/shell.ts"
import { isPlainWord } from "../shell/words.ts"
import { type GuardedPath, type GuardedProject, pathEntries, promptEntries } from "./claude-code/entries.ts"
import { editEntry, isNameableBelow, isOnShare, type PlacedCall } from "./claude-code/permissions.ts"
import { commandWords, pathNames } from "./remedy.ts"

interface Supported {
  /** The command, or the path as the project knows it. */
  readonly subject: string
  /** The command or path as the finding names it, which is what its calls are searched for. */
  readonly named: string
  readonly cited: ReadonlyArray<PlacedCall>
}

interface PermissionPrompt extends Supported {
  readonly type: "permission_prompt"
  readonly words: ReadonlyArray<string>
}

interface PathGuard extends Supported, GuardedPath {
  readonly type: "path_guard"
}

/** A permission prompt or path guard, as one finding's evidence supports it. */
export type PermissionFix = PermissionPrompt | PathGuard

/** Those with the same key are backtested on the same calls. */
export const searchKey = ({ type, named }: Pick<PermissionFix, "type" | "named">): string => `${type} ${named}`

/** A permission fix's entries in one project. The first is the plain one, which no call changes. */
export const entriesOf = (
  permission: PermissionFix,
  project: GuardedProject & { readonly usesPowerShell: boolean },
  cited: ReadonlyArray<PlacedCall>,
  logged: ReadonlyArray<PlacedCall>,
): ReadonlyArray<string> =>
  permission.type === "path_guard"
    ? pathEntries(permission, project, cited, logged)
    : promptEntries(permission.words, project.usesPowerShell ? ["bash", "powershell"] : ["bash"], cited)

interface Logged {
  readonly calls: Calls
  readonly catalog: Catalog
  readonly sessions: Sessions
}

/** The calls that a finding quotes; failing that, those among its turns, since a judge may quote "I pushed it". */
const citedCalls = ({ calls, sessions }: Logged, finding: Finding, partsOf: PartsOf): ReadonlyArray<PlacedCall> => {
  const cwd = sessions.ofThread.get(finding.thread)?.cwd ?? finding.project
  const matchesIn = (thread: ThreadId) => searchCalls(calls, partsOf)(thread).map((call) => ({ ...call, cwd }))
  const delegated = finding.quotes.flatMap((quote) =>
    quote.subagent ? matchesIn(quote.subagent.thread).filter(({ key }) => key === turnDigest(quote)) : [],
  )
  const matches = matchesIn(finding.thread)
  const keys = new Set(finding.turns.filter(({ role }) => role !== "expectation").map(turnDigest))
  const quoted = [...matches.filter(({ key }) => keys.has(key)), ...delegated]
  if (quoted.length > 0) return quoted
  const turns = [...finding.turns, ...finding.quotes.filter(({ earlierSession }) => !earlierSession)].map(
    ({ turn }) => turn,
  )
  return matches.filter(({ turn }) => turn >= Math.min(...turns) && turn <= Math.max(...turns)).slice(-1)
}

/** Alone, these say nothing of what is run. */
const LAUNCHER =
  /^(?:git|env|sh|bash|zsh|xargs|timeout|time|(?:npm|pnpm|yarn|bun|mise|uv|poetry) (?:run|exec)|bundle exec|python3? -m|docker compose)$/
const HAS_SUBCOMMANDS =
  /^(?:sudo|gh(?: \w+)?|glab|npm|npx|pnpm|yarn|bun|bunx|pip3?|uv|cargo|go|make|just|mise|docker|podman|kubectl|helm|terraform|aws|gcloud|az|brew|apt|apt-get|systemctl|prisma|rails|vercel|fly|wrangler|supabase|node|python3?)$/

const wordAfter = (words: ReadonlyArray<string>, part: string): string | undefined => {
  const given = part.replace(/ (?:-C|-c|--git-dir|--work-tree|--prefix|--filter|-n) \S+/g, "").split(" ")
  const at = given.findIndex((word) => programName("powershell", word) === programName("powershell", words.at(-1)))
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

/** Offered only where the session shows the command being run or tried. */
export const permissionPrompt = (logged: Logged, finding: Finding): PermissionFix | undefined => {
  const named = commandWords(finding.remedy)
  if (!named) return undefined
  const cited = citedCalls(logged, finding, partsRunning(named))
  const quoted = finding.quotes.filter(({ speaker }) => speaker === "developer" || speaker === "instructions")
  const said = new Set(
    quoted.flatMap(({ text }) => text.toLowerCase().match(/[\p{L}\p{N}]+(?:[:_-][\p{L}\p{N}]+)*/gu) ?? []),
  )
  const parts = cited.flatMap((call) => call.parts)
  // A plain `make` or `vercel --prod` has no subcommand to narrow the ban to.
  const ranBare = !LAUNCHER.test(named.join(" ")) && parts.every((part) => wordAfter(named, part) === undefined)
  const readings = parts.flatMap((part) => {
    const words = ranBare ? named : asForbidden(named, part, said)
    return words ? { words } : []
  })
  // In `git add . && git push`, only the developer's words tell which part a bare `git` meant.
  const isAmbiguous = new Set(readings.map(({ words }) => words.join(" "))).size > 1
  const reading = isAmbiguous ? readings.findLast(({ words }) => said.has(words.at(-1) ?? "")) : readings[0]
  if (!reading) return undefined
  const { words } = reading
  return { type: "permission_prompt", subject: words.join(" "), named: named.join(" "), cited, words }
}

/** For the break of a rule that bans these commands. Its check is exact, so the words are taken as they are. */
export const promptForBan = (
  logged: Logged,
  finding: Finding,
  commands: ReadonlyArray<string>,
): PermissionFix | undefined =>
  commands
    .flatMap((forbiddenCommand): ReadonlyArray<PermissionFix> => {
      const words = commandWords({ forbiddenCommand })
      const cited = words ? citedCalls(logged, finding, partsRunning(words)) : []
      if (!words || cited.length === 0) return []
      return [{ type: "permission_prompt", subject: words.join(" "), named: words.join(" "), cited, words }]
    })
    .at(0)

/** Offered only where a cited edit touched the path: a permission fix would not have stopped the shell. */
export const pathGuard = (logged: Logged, finding: Finding, checkouts: Checkouts): PermissionFix | undefined => {
  const names = pathNames(finding.remedy)
  if (!names) return undefined
  const cited = citedCalls(logged, finding, partsTouching(names))
  const edit = cited.find(({ action }) => action.role === "edit")
  const target = edit?.parts[0]
  if (edit === undefined || target === undefined) return undefined
  const started = logged.catalog.threads.get(finding.thread)?.cwd ?? edit.cwd
  const top = checkouts.locate(target)?.top ?? ""
  // A worktree may be named like the path, so the names are looked for below its top.
  const from = pathWithin(started, target) !== undefined && started.length > top.length ? started : top
  const absolute = target.slice(0, endOfNames(target, names, from))
  const isFolder = absolute !== target
  const relative = checkouts.locate(absolute)?.below
  const canBeNamed = relative && isOnShare(absolute) ? isNameableBelow(relative) : editEntry(absolute, isFolder)
  // The project itself, or a folder above it, would put every edit behind a prompt.
  if (!canBeNamed || relative === "" || pathWithin(absolute, finding.project) !== undefined) return undefined
  const path = relative ?? absolute
  return {
    type: "path_guard",
    subject: `${path}${isFolder ? "/" : ""}`,
    named: names,
    cited,
    path,
    isInProject: relative !== undefined,
    isFolder,
  }
}
