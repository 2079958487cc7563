// What git's hooks printed, in a few words.
import { outlineCommand } from "./outline-command.ts"

const MOST_NAMES = 3
const MANAGER =
  /\bhusky\b|\blint-staged\b|\blefthook\b|^Running [\w-]+ hooks?\b|Running tasks for staged files|\.{3}(?:Passed|Failed)$/
const HOOK_FAILED =
  /^husky - .* (?:failed|exited)|\.{3}Failed$|^\[FAILED\]|^🥊 [\w-]+(?::|$| \()|\bhooks? (?:failed|declined)/
const COMMITTED = /^\[[^\]]{1,200} [\da-f]{7,40}\] /
/** A hook as pre-commit and Lefthook list it. */
const LISTED = /^(\w[\w ()-]{0,39})\.{3,}(?:Passed|Failed)$|^(?:✔️|🥊) +([\w-]{1,40})(?: \(|$)/u
/** A command as script runners and lint-staged echo it. */
const ECHOED = /^(?:[$>]|\[(?:COMPLETED|FAILED)\]) ([a-z][\w-]*(?: .*)?)$/

const nameIn = (line: string): ReadonlyArray<string> => {
  const [, listed, marked] = LISTED.exec(line) ?? []
  const echoed = ECHOED.exec(line)?.[1]
  const name = listed ?? marked ?? (echoed && outlineCommand(echoed).text.replace(/(?: [-…]|;).*/, ""))
  return name ? [name] : []
}

export interface HookRun {
  /** The command exited 0, and nothing in it could have hidden a failure. */
  readonly succeeded: boolean
  /** The command ran checks itself, so what they print is not a sign of hooks. */
  readonly isCheck: boolean
  readonly hasVerdict: boolean
}

/** Empty where nothing shows that a hook ran, as silent hooks leave no trace. */
export const hookOutput = (lines: ReadonlyArray<string>, { succeeded, isCheck, hasVerdict }: HookRun): string => {
  const committed = lines.findLastIndex((line) => COMMITTED.test(line))
  const own = committed < 0 ? lines : lines.slice(0, committed)
  const names = isCheck ? [] : [...new Set(own.slice(0, 2000).flatMap(nameIn))]
  const failed = own.some((line) => HOOK_FAILED.test(line))
  if (!failed && names.length === 0 && (isCheck || !hasVerdict) && !own.some((line) => MANAGER.test(line))) return ""
  const outcome = committed >= 0 || succeeded ? "passed" : failed ? "failed" : "ran"
  const listed = [...names.slice(0, MOST_NAMES), ...(names.length > MOST_NAMES ? ["…"] : [])].join(", ")
  return `hooks ${outcome}${listed && ` (${listed})`}`
}
