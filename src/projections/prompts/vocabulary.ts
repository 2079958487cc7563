// The words by which a sentence is told to be an order, and by which two are told to be alike.
import { wordingOf } from "../fixes/wording.ts"
import { once } from "../memo.ts"

export type Stems = ReadonlySet<string>

const wordsOf = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/))

const BUILDING_VERBS = `add build change convert create debug delete design enhance extend fix implement improve investigate
  make migrate move refactor remove rename replace rewrite solve`

/** What a one-off task begins with. */
export const BUILDS = wordsOf(BUILDING_VERBS)

export const VERBS =
  wordsOf(`${BUILDING_VERBS} address amend analyse analyze answer apply archive ask audit benchmark bump
  check checkout clean close comment commit compare compile deploy describe document draft explain export fetch find format
  generate gh git go group install kill launch link lint list look mark merge monitor open organise organize pick plan post
  prepare publish pull push put read rebase rebuild regenerate release reply report resolve respond restart review run save
  scan search send ship show sort split squash stage start submit summarise summarize switch sync tag take test translate
  triage update upgrade upload validate verify wait watch write`)

/** Words that point at whatever is going on, and so say nothing without it. */
const VAGUE = `again ahead already anything approach apply back best better break bug careful carry cause continue correct
  current deep else error everything fail file finish fix forget get go going good hallucinate hard help here idea implement
  investigate issue item keep know last left let like look mind mistake more much need new next now off ok okay option out
  phase plan previous problem proceed properly recommendation remaining rest resume right root same second see simple some
  something start step still suggest suggestion take task thing think third time try up want way well why work worry wrong
  yes change write`

/** The chores around a change. Most of these words are the same in any language. */
const CHORES = `branch build changelog ci commit deploy docs lint merge pr push readme rebase release releasenotes review squash
  tag test version`

const vague = once(() => wordingOf(VAGUE).stems)
const chores = once(() => wordingOf(CHORES).stems)

/** What differs each time that the same thing is asked: a link, a number or a drive's letter. */
const PARTICULAR = /https?:\/\/\S+|\bv?\d[\d.]*|\b[A-Za-z]:(?=[\\/])/g
const POLITE = /\b(?:please|pls|plz|thanks|thank you|everything|por favor|bitte)\b|\.md\b/gi
const OPENING_A_PR = /\b(?:open|create|raise|make|submit)(?: up)?(?: an?| the)?(?: new)?((?: draft)?) pr\b/gi

export const stemsOf = (text: string): Stems =>
  wordingOf(
    text
      .replace(PARTICULAR, " ")
      .replace(POLITE, " ")
      .replace(/\b(?:pull|merge) request/gi, "pr")
      .replace(/\brelease notes\b/gi, "releasenotes")
      .replace(/\badding\b/gi, "add")
      .replace(OPENING_A_PR, "open$1 pr"),
  ).stems

export const specificCount = (stems: Stems): number => [...stems].filter((stem) => !vague().has(stem)).length

export const choreCount = (stems: Stems): number => [...stems].filter((stem) => chores().has(stem)).length

export const sharedCount = (a: Stems, b: Stems): number => {
  let count = 0
  for (const stem of a) if (b.has(stem)) count += 1
  return count
}

export const isWithin = (part: Stems, whole: Stems): boolean => sharedCount(part, whole) === part.size

/** Scripts without spaces take about two characters for a word. */
export const wordCount = (text: string): number =>
  text.match(/[\u3040-\u30ff\u4e00-\u9fff]{1,2}|[^\s\u3040-\u30ff\u4e00-\u9fff]+/g)?.length ?? 0
