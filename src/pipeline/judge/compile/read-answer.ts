import type { ThreadId } from "../../../events/ids.ts"
import type { CompileRecipe } from "../../../events/judge-events.ts"
import { withForwardSlashes } from "../../../events/paths.ts"
import type { CompiledRule, RulesCompiled } from "../../../events/rulebook-events.ts"
import { lineHashesOf } from "../../../projections/rules/rulebook-loads.ts"
import { excerpt } from "../../redaction/excerpt.ts"
import { firstNumbers, type Rules } from "./prompt.ts"
import { validCheck } from "./valid-check.ts"

const MAX_RULE_LINES = 16
const MAX_RULE_TEXT = 500
const RULES_PER_LINE = 4
/** A quote that is this short stands in too many lines to be looked for in any but its own. */
const FEWEST_WORDS_TO_SEARCH = 3

export interface CompileBatch {
  readonly recipe: CompileRecipe
  readonly threads: ReadonlyArray<ThreadId>
  readonly project: string
  /** Each section's lines as the log has them, where the recipe has them as they are sent. */
  readonly lines: ReadonlyArray<ReadonlyArray<string>>
}

type Said = Pick<Rules["otherRules"][number], "line" | "lastLine" | "quote"> & Pick<CompiledRule, "check" | "noCheck">

const wordsOf = (text: string): ReadonlyArray<string> => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []

/** The lines as one text, without the marks of lists, headings, emphasis and code blocks. */
const ruleText = (lines: ReadonlyArray<string>): string => {
  const bare = lines.map((line) => line.replace(/^\s*(?:(?:```|~~~).*|(?:[-*+>]|#{1,6}|\d+[.)])\s+)/, ""))
  const text = bare.join(" ").replace(/(?<![\w/*])\*\*(?=[^\s/*])([^*]+)\*\*/g, "$1")
  return excerpt(text.replace(/[\s\p{Cc}]+/gu, " ").trim(), MAX_RULE_TEXT)
}

/** A reading holds in another project unless the model had to work out, from this one, which command is meant. */
const isPortable = ({ check, text }: CompiledRule, { isShared }: CompileRecipe): boolean =>
  !check ||
  !("required" in check) ||
  (!isShared && check.required.every(([named = ""]) => withForwardSlashes(text).includes(named)))

/** What an answer amounts to. A rule whose quote is in no line is left out, and one with an unsound check has none. */
export const readRules = (request: string, batch: CompileBatch, answer: Rules): RulesCompiled => {
  const { recipe, threads, project } = batch
  const firsts = firstNumbers(recipe)
  const shown = recipe.sections.flatMap(({ lines }, section) =>
    lines.map((line, offset) => ({
      section,
      offset,
      number: (firsts[section] ?? 0) + offset,
      own: wordsOf(line).join(" "),
      // A quote may run over the end of a wrapped line.
      withNext: wordsOf(`${line} ${lines[offset + 1] ?? ""}`).join(" "),
    })),
  )
  const lineOf = ({ line, quote }: Said): (typeof shown)[number] | undefined => {
    const words = wordsOf(quote)
    const wanted = words.join(" ")
    const holding = shown.filter(
      ({ own, withNext }) => wanted !== "" && withNext.includes(wanted) && withNext.indexOf(wanted) < own.length,
    )
    const isSure = holding.length === 1 && words.length >= FEWEST_WORDS_TO_SEARCH
    return holding.find(({ number }) => number === line) ?? (isSure ? holding[0] : undefined)
  }

  const found = recipe.sections.map((): Array<CompiledRule> => [])
  const said: ReadonlyArray<Said> = [
    ...answer.actionRules.map((rule): Said => {
      const check = validCheck(rule)
      return { ...rule, check, noCheck: check ? undefined : "condition" }
    }),
    ...answer.otherRules.map((rule): Said => ({ ...rule, noCheck: rule.about })),
  ]
  for (const rule of said) {
    const place = lineOf(rule)
    const rules = place && found[place.section]
    if (!place || !rules) continue
    const { offset, section } = place
    const onLine = rules.filter((other) => other.offset === offset)
    if (onLine.length >= (rule.check ? RULES_PER_LINE : 1)) continue
    const length = Math.min(Math.max(Math.trunc(rule.lastLine - rule.line) + 1, 1), MAX_RULE_LINES)
    const lines = batch.lines[section]?.slice(offset, offset + length) ?? []
    const lineHashes = lineHashesOf(lines)
    const { check, noCheck } = rule
    if (lineHashes.length > 0)
      rules.push({ offset, length: lines.length, text: ruleText(lines), lineHashes, check, noCheck })
  }

  const sections = recipe.sections.map(({ hash }, position) => {
    const rules = (found[position] ?? []).toSorted((a, b) => a.offset - b.offset)
    return { hash, isPortable: rules.every((rule) => isPortable(rule, recipe)), rules }
  })
  return { _tag: "RulesCompiled", request, threads, project, sections }
}
