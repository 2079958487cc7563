// Compares a later command with one that failed. The detector learns only the relation, and never the words.
import type { WayRound } from "../../events/finding-events.ts"
import type { Diagnostic, EntryOf, FailureSort } from "../../events/transcript-events.ts"
import {
  argumentsOf,
  headOf,
  isFilter,
  isLook,
  isMove,
  jobOf,
  mayHideFailure,
  type Step,
  stepsOf,
} from "../../projections/shell/steps.ts"
import { isPlainWord } from "../../projections/shell/words.ts"
import { clip } from "../redaction/excerpt.ts"

type Call = EntryOf<"ToolCalled">

export type Relation =
  | "same" // the failed part again
  | "variant" // the same thing, asked for in another way
  | "fixer" // the failed check's own way of mending what it found
  | "edit"
  | "other" // a command that may have cleared the way
  | "look"

export interface Comparison {
  readonly relation: Relation
  /** An exit code of 0 would not show that it worked. */
  readonly mayHideFailure: boolean
  readonly wayRound?: WayRound
}

export interface Failed {
  readonly call: Call
  readonly sort: FailureSort
  readonly diagnostic: Diagnostic
}

const MAX_WORDS = 12
const MAX_WORD = 200
const EDITS =
  /^(?:g?sed|perl) (?:.* )?-\w{0,2}i|^(?:patch|mv|tee|set-content) |^git (?:stash|checkout|restore|reset|apply|revert|add)\b/i
const TEMPORARY = String.raw`(?:/tmp/|\$env:TE?MP[\\/]|(?:[A-Za-z]:|/[a-z])[\\/].{0,80}AppData[\\/]Local[\\/]Temp[\\/])`
/** A script written for the moment, which is how an agent edits from the shell. No later session could run it. */
const THROWAWAY = new RegExp(
  String.raw`^(?:python[\d.]*|py|node|bun|ruby|perl|php|bash|sh)(?:\.exe)?(?:$| -[cer]?(?: |$)| ${TEMPORARY})|^${TEMPORARY}`,
)
/** Flags that change what is printed, expected or waited for, or which tests run. A check that passes with one has not been mended by it. */
const SIDESTEPS =
  /^-(?:[vqsx]+|[ktpnu]|run|count|update)(?:=|$)|^--(?:update|snapshot|bless|accept|watch|verbos|quiet|silent|report|tb|nologo|no-?capture|(?:no-)?colou?r|filter|grep|test|lf|last-failed|lib|bail|list|collect|dry)/
const PREPARES = /^(?:source|\.|export|unset|nvm|conda)$/

const stepsIn = ({ language, command }: Call): ReadonlyArray<Step> =>
  language && command ? stepsOf(language, command) : []

const textOf = ({ assignments, words }: Step): string => [...assignments, ...words].join(" ")

const kept = (words: ReadonlyArray<string>): ReadonlyArray<string> =>
  words.slice(0, MAX_WORDS).map((word) => clip(word, MAX_WORD))

const isFlag = (word: string): boolean => word.startsWith("-")

/** A script is started as `./run.sh`, and given to an interpreter as `run.sh`. */
const isSameWord = (typed: string | undefined, later: string): boolean => typed === later || typed === `./${later}`

/** `python` and `python3`, `npm` and `pnpm`, or `gradle` and `./gradlew`. */
const areAlike = (a: string, b: string): boolean => Math.min(a.length, b.length) > 2 && (a.includes(b) || b.includes(a))

/** Whether `later` is after the same thing as `failed`. */
const hasSameAim = (failed: Step, later: Step, { sort, diagnostic }: Failed): boolean => {
  const [job, laterJob] = [jobOf(failed), jobOf(later)]
  if (job && laterJob && job !== laterJob && job !== "check" && laterJob !== "check") return false
  if (later.words.includes("--help") || later.words.includes("--version")) return false
  const [head, laterHead] = [headOf(failed), headOf(later)]
  const isWrapped =
    !isFilter(later) &&
    head.every((word) => later.words.slice(0, 8).some((other) => isSameWord(word, other))) &&
    later.words.includes("install") === failed.words.includes("install")
  const isUnwrapped =
    !isFilter(failed) && !isFilter(later) && laterHead.every((word) => failed.words.slice(1, 6).includes(word))
  const hasSameSubcommands = head.slice(1).join() === laterHead.slice(1).join()
  if (isWrapped || isUnwrapped || (areAlike(failed.program, later.program) && hasSameSubcommands)) return true
  if (sort !== "program" && sort !== "subcommand") return head.length > 1 && hasSameSubcommands && job !== undefined
  // A wider check may take in a narrow one. The reverse proves nothing, since any target of `make` counts as a check.
  if (job !== undefined && laterJob !== undefined) return job === laterJob || laterJob === "check"
  if (sort === "subcommand" && failed.program === later.program)
    return !isLook(later) && !job && laterHead.length === diagnostic.shape.length
  const operands = failed.words.slice(1).filter((word) => !isFlag(word))
  return (
    operands.length > 0 && isFilter(failed) === isFilter(later) && operands.every((word) => later.words.includes(word))
  )
}

/** The failed shape as `later` has it: what stayed of it, and what is new but for files and other one-off arguments. */
const shapeIn = (later: Step, failed: Step, { sort, diagnostic }: Failed): ReadonlyArray<string> => {
  const { shape, blamed = "" } = diagnostic
  const [words, old] = sort === "argument" ? [argumentsOf(later), argumentsOf(failed)] : [later.words, failed.words]
  const start = Math.max(headOf(later).length, words.indexOf(shape[0] ?? "") + 1)
  const blamedAt = old.indexOf(blamed)
  const isReplacement = (index: number): boolean =>
    sort === "argument" && blamedAt > 0 && !words.includes(blamed) && words[index - 1] === old[blamedAt - 1]
  const isNews = (word: string, index: number): boolean => {
    if (index < start) return true
    if (isReplacement(index)) return true
    if (sort === "program" || (sort === "argument" && !words.includes(blamed))) return false
    const before = words[index - 1] ?? ""
    const isValue = /^--?\w{2}/.test(before) && !before.includes("=") && !old.includes(before) && isPlainWord(word)
    return (isFlag(word) && word !== "--") || isValue
  }
  const staysIn = (word: string, index: number): boolean =>
    shape.includes(word) || isSameWord(shape[0], word) || (!old.includes(word) && isNews(word, index))
  return [...later.assignments.filter((each) => !failed.assignments.includes(each)), ...words.filter(staysIn)]
}

/** Gives the comparison of any later call with a failed one. */
export const comparerFor = (failure: Failed): ((later: Call) => Comparison) => {
  const { sort, diagnostic } = failure
  const before = stepsIn(failure.call)
  const failed = before[diagnostic.step]
  const isNew = (step: Step): boolean => !before.some((old) => textOf(old) === textOf(step))
  const after = (step: Step): WayRound => ({
    shape: diagnostic.shape,
    after: kept([...step.assignments, ...step.words]),
  })

  const relate = (steps: ReadonlyArray<Step>, failed: Step): Omit<Comparison, "mayHideFailure"> => {
    const acting = steps.filter((step) => !isLook(step) && !isMove(step))
    if (sort === "glob" || sort === "equals" || sort === "shell" || sort === "folder") {
      const rest =
        sort === "glob" ? [failed] : before.slice(diagnostic.step).filter((step) => step !== failed || sort === "shell")
      const isRedone = rest.some(({ program }) => steps.some((step) => step.program === program))
      if (sort === "folder" && !steps.some(isNew) && steps.length === before.length) return { relation: "same" }
      return { relation: isRedone ? "variant" : "look" }
    }
    const isEdit = (step: Step): boolean =>
      headOf(step).join() !== headOf(failed).join() && (step.writesFile || (isNew(step) && EDITS.test(textOf(step))))
    if (sort !== "program" && sort !== "flag" && sort !== "subcommand" && steps.some(isEdit))
      return { relation: "edit" }
    const isThrowaway = (step: Step): boolean => THROWAWAY.test(step.words.join(" "))
    if (sort === "ran" && !isThrowaway(failed) && steps.some(isThrowaway)) return { relation: "edit" }
    const isFixer = (step: Step): boolean =>
      isNew(step) && (jobOf(step) === "format" || step.words.some((word) => /^--(?:fix|write)$/.test(word)))
    const fixer = sort === "ran" && /lint|format|check/.test(jobOf(failed) ?? "") ? acting.find(isFixer) : undefined
    if (fixer) return { relation: "fixer", wayRound: after(fixer) }

    const again =
      steps.find((step) => textOf(step) === textOf(failed)) ?? steps.find((step) => hasSameAim(failed, step, failure))
    if (!again) {
      const cure =
        acting.findLast((step) => isNew(step) && !isThrowaway(step) && !/test|lint|types/.test(jobOf(step) ?? "")) ??
        (steps.every(isMove) ? steps.at(-1) : undefined)
      return cure ? { relation: "other", wayRound: after(cure) } : { relation: "look" }
    }
    const added = again.words.filter((word) => !failed.words.includes(word))
    if (sort === "ran" && added.some((word) => SIDESTEPS.test(word))) return { relation: "look" }
    const shape = textOf(again) === textOf(failed) ? diagnostic.shape : shapeIn(again, failed, failure)
    if (shape.join(" ") !== diagnostic.shape.join(" ")) return { relation: "variant", wayRound: { shape: kept(shape) } }
    const leading = steps
      .slice(0, steps.indexOf(again))
      .filter((step) => isNew(step) && !isLook(step) && !isThrowaway(step))
    const preparation = leading.findLast((step) => PREPARES.test(step.program)) ?? leading.at(-1)
    if (preparation) return { relation: "variant", wayRound: after(preparation) }
    const isOtherInput =
      textOf(again) !== textOf(failed) && sort !== "ran" && sort !== "subcommand" && sort !== "program"
    if (sort === "ran" && added.length > 0) return { relation: "look" }
    return { relation: isOtherInput ? "variant" : "same" }
  }

  return (later) => ({
    ...(failed ? relate(stepsIn(later), failed) : { relation: "look" }),
    mayHideFailure: mayHideFailure(later.command ?? ""),
  })
}
