// What every kind of check is evaluated with.
import { usualSpelling } from "../../events/paths.ts"
import type { ShellLanguage } from "../../events/transcript-events.ts"
import { memo } from "../memo.ts"
import type { Script } from "../rules/rule.ts"
import type { Matcher } from "./commands.ts"
import { isAbsolute, type Run, UNKNOWN } from "./runs.ts"
import type { ShellStep, Step, Take } from "./step.ts"

export interface Context {
  readonly scripts: ReadonlyArray<Script>
  /** The top of the project's checkout that holds an absolute path, if one does. */
  readonly topOf: (path: string) => string | undefined
  /** Commands that the rule asks for and that keep failing, as `Replay` names them. To avoid them is no break. */
  readonly failing: ReadonlyArray<string>
  readonly runsOf: (language: ShellLanguage, command: string) => ReadonlyArray<Run>
  /** For a caller that remembers those too. */
  readonly suspectsOf?: Context["runsOf"] | undefined
}

/** One kind of check, made ready. */
export interface Machine {
  readonly take: Take
  /** The commands that it follows. A shell call that runs none of them leaves it as it was. */
  readonly followed: ReadonlyArray<Matcher>
  readonly followsEdit: (path: string) => boolean
  /** How many of a session's steps, from the first, can lead to a judgement. All of them, if this is absent. */
  readonly worthTaking?: (steps: ReadonlyArray<Step>) => number
}

const beginsAWord = (name: string, line: string): boolean => {
  for (let at = line.indexOf(name); at >= 0 && at < line.length; at = line.indexOf(name, at + 1))
    if (!/[\w.]/.test(line[at - 1] ?? "")) return true
  return false
}

const mayHold = ({ needle, programs }: Matcher, line: string): boolean =>
  line.includes(needle) && (programs?.some((name) => beginsAWord(name, line)) ?? true)

/** In PowerShell an alias or another case may stand for a word, so its text rules nothing out. */
export const mayRun = (matcher: Matcher, { language, command, ranAs }: ShellStep): boolean =>
  language !== "bash" || mayHold(matcher, command) || (ranAs !== undefined && mayHold(matcher, ranAs))

/** Remembers an answer about a run. A run belongs to one command line, so the line's text adds nothing to the key. */
export const byRun = <A>(answer: (run: Run, step: ShellStep) => A): ((run: Run, step: ShellStep) => A) => {
  const answers = new Map<Run, A>()
  return (run, step) => {
    if (step.ranAs !== undefined) return answer(run, step)
    const known = answers.get(run) ?? answer(run, step)
    answers.set(run, known)
    return known
  }
}

const HOME = /^(?:\/Users\/[^/]+|\/home\/[^/]+|\/root|[A-Za-z]:\/Users\/[^/]+)/

const resolved = (checkout: string, folder: string): string => {
  const top = checkout.replaceAll("\\", "/")
  const rooted = usualSpelling(folder, checkout).replaceAll("\\", "/")
  const path = isAbsolute(folder) ? rooted.replace(/^~/, () => HOME.exec(top)?.[0] ?? "~") : `${top}/${folder}`
  const names: Array<string> = []
  for (const name of path.split("/")) {
    if (name === "..") names.pop()
    else if (name !== ".") names.push(name)
  }
  return names.join("/")
}

const resolvedFrom = memo((checkout: string) => memo((folder: string) => resolved(checkout, folder)))

/** The checkout that a run is in, `UNKNOWN`, or `undefined` if it is outside the project. */
export const checkoutOf = ({ folder }: Run, { checkout }: ShellStep, { topOf }: Context): string | undefined => {
  if (folder === UNKNOWN) return UNKNOWN
  if (folder === "" || (!isAbsolute(folder) && !folder.includes(".."))) return checkout
  // An earlier call may have left the shell in a subfolder, so a relative path that seems to lead out may not.
  return (
    topOf(resolvedFrom(checkout)(folder)) ??
    (isAbsolute(folder) ? undefined : /^[./]+$/.test(folder) ? checkout : UNKNOWN)
  )
}
