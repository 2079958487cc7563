import { turnDigest } from "../../events/ids.ts"
import { fileName, pathWithin } from "../../events/paths.ts"
import { isEditTool } from "../../events/tools.ts"
import type { Finding } from "../findings/merge.ts"
import type { History } from "../history.ts"
import { isFlag } from "../shell/flags.ts"
import { canonicalName } from "../shell/powershell.ts"
import type { Replayed } from "./backtest.ts"
import { commandProbe, pathProbe, sightingsIn } from "./calls.ts"
import type { Checkouts } from "./checkouts.ts"
import { editEntry } from "./permissions.ts"
import { commandWords, isPlainWord, pathNames } from "./remedy.ts"
import { endOfNames } from "./sightings.ts"

interface Supported {
  /** The command, or the path as the project knows it. */
  readonly subject: string
  readonly probe: string
  readonly cited: ReadonlyArray<Replayed>
}

export interface PermissionPrompt extends Supported {
  readonly type: "permission_prompt"
  readonly words: ReadonlyArray<string>
}

export interface PathGuard extends Supported {
  readonly type: "path_guard"
  /** Relative to the top of a checkout if it is in the project, and else absolute. */
  readonly path: string
  readonly isInProject: boolean
  readonly isFolder: boolean
}

/** A permission prompt or path guard, as one finding's evidence supports it. */
export type Guard = PermissionPrompt | PathGuard

/** The calls that a finding quotes; failing that, those among its turns, since a judge may quote "I pushed it". */
const citedCalls = ({ calls, sessions }: History, finding: Finding, probe: string): ReadonlyArray<Replayed> => {
  const cwd = sessions.ofThread.get(finding.thread)?.cwd ?? finding.project
  const sightings = sightingsIn(calls, probe, finding.thread).map((call) => ({ ...call, cwd }))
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
  const at = given.findIndex((word) => canonicalName(fileName(word)) === canonicalName(fileName(words.at(-1) ?? "")))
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
    return words ? { words } : []
  })
  // In `git add . && git push`, only the developer's words tell which part a bare `git` meant.
  const isAmbiguous = new Set(readings.map(({ words }) => words.join(" "))).size > 1
  const reading = isAmbiguous ? readings.findLast(({ words }) => said.has(words.at(-1) ?? "")) : readings[0]
  if (!reading) return undefined
  const { words } = reading
  return { type: "permission_prompt", subject: words.join(" "), probe, cited, words }
}

/** Offered only where a cited edit touched the path: a guard would not have stopped the shell. */
export const pathGuard = (history: History, finding: Finding, checkouts: Checkouts): Guard | undefined => {
  const names = pathNames(finding.remedy)
  if (!names) return undefined
  const probe = pathProbe(names)
  const cited = citedCalls(history, finding, probe)
  const edit = cited.find(({ tool }) => isEditTool(tool))
  const target = edit?.parts[0]
  if (edit === undefined || target === undefined) return undefined
  const started = history.catalog.threads.get(finding.thread)?.cwd ?? edit.cwd
  const top = checkouts.locate(target)?.top ?? ""
  // A worktree may be named like the path, so the names are looked for below its top.
  const from = pathWithin(started, target) !== undefined && started.length > top.length ? started : top
  const absolute = target.slice(0, endOfNames(target, names, from))
  const isFolder = absolute !== target
  const relative = checkouts.locate(absolute)?.below
  // The project itself, or a folder above it, would put every edit behind a prompt.
  if (!editEntry(absolute, isFolder) || relative === "" || pathWithin(absolute, finding.project) !== undefined)
    return undefined
  const path = relative ?? absolute
  return {
    type: "path_guard",
    subject: `${path}${isFolder ? "/" : ""}`,
    probe,
    cited,
    path,
    isInProject: relative !== undefined,
    isFolder,
  }
}
