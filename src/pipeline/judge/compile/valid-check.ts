// The model's reading of a rule is untrusted text. Only plain commands and globs get past here, and so into a guard.
import { withForwardSlashes } from "../../../events/paths.ts"
import type { Check } from "../../../events/rule-checks.ts"
import { isPlainWord } from "../../../projections/shell/words.ts"
import { redact } from "../../redaction/redact.ts"
import type { ActionRule } from "./prompt.ts"

const MAX_TEXT = 120
const MAX_WORDS = 8
const MAX_LISTED = 60
const MAX_STEPS = 8
const MAX_STARS = 6

/** Nearly every session runs these, so a ban on all of one is a misreading. */
const EVERYDAY: ReadonlySet<string> = new Set("git cd ls echo sh bash zsh pwsh powershell cmd env".split(" "))

const distinct = (texts: ReadonlyArray<string>): ReadonlyArray<string> => [
  ...new Set(texts.map((text) => withForwardSlashes(text.trim().replace(/ +/g, " "))).filter((text) => text !== "")),
]

const isCommand = (command: string): boolean => {
  const words = command.split(" ")
  const [program = ""] = words
  return words.length <= MAX_WORDS && words.every(isPlainWord) && /\p{L}/u.test(program) && !/^-|=/.test(program)
}

const isGlob = (glob: string): boolean =>
  glob.split("*").length - 1 <= MAX_STARS &&
  glob.split("/").every((part) => part === "**" || (/^[\p{L}\p{N}_@+.*-]+$/u.test(part) && !/^\.\.?$|\*\*/.test(part)))

const matchesAnything = (glob: string): boolean => !/[\p{L}\p{N}]/u.test(glob)

const globsOf = (paths: ReadonlyArray<string>): ReadonlyArray<string> =>
  distinct(
    paths.map((path) =>
      withForwardSlashes(path.trim())
        .replace(/^\.\//, "")
        .replace(/(?<=.)\/$/, "/**"),
    ),
  )

const areAll = (texts: ReadonlyArray<string>, isValid: (text: string) => boolean): boolean =>
  texts.length > 0 &&
  texts.length <= MAX_LISTED &&
  texts.every((text) => text.length <= MAX_TEXT && isValid(text) && redact(text) === text)

const areNarrow = (globs: ReadonlyArray<string>): boolean => areAll(globs, isGlob) && !globs.some(matchesAnything)

/** `undefined` if any part is unsound: a check that lacked that part could report a break that is none. */
export const validCheck = (said: ActionRule): Check | undefined => {
  const [banned, preferred] = [distinct(said.banned), distinct(said.preferred)]
  const [paths, together] = [globsOf(said.paths), globsOf(said.together)]
  const required = said.required.map(({ command, equivalents }) => distinct([command, ...equivalents]))
  const hasSteps =
    required.length > 0 && required.length <= MAX_STEPS && required.every((step) => areAll(step, isCommand))
  const hasTriggers = paths.length === 0 || areAll(paths, isGlob)
  const triggers = paths.some(matchesAnything) ? [] : paths
  const before = [...new Set(said.before)]
  switch (said.check) {
    case "none":
      return undefined
    case "never_run":
      return areAll(banned, isCommand) && !banned.some((command) => EVERYDAY.has(command))
        ? { _tag: "NeverRun", commands: banned }
        : undefined
    case "run_instead":
      return areAll(banned, isCommand) &&
        areAll(preferred, isCommand) &&
        !banned.some((each) => preferred.includes(each))
        ? { _tag: "RunInstead", banned, preferred }
        : undefined
    case "never_edit":
      return areNarrow(paths) ? { _tag: "NeverEdit", paths } : undefined
    case "run_before":
      return hasSteps && hasTriggers && before.length > 0
        ? { _tag: "RunBefore", required, before, paths: triggers, mustPass: said.mustPass }
        : undefined
    case "run_after_editing":
      return hasSteps && hasTriggers ? { _tag: "RunAfterEditing", required, paths: triggers } : undefined
    case "run_first":
      return hasSteps ? { _tag: "RunFirst", required } : undefined
    case "change_together":
      return areNarrow(paths) && areNarrow(together) ? { _tag: "ChangeTogether", paths, together } : undefined
  }
}
