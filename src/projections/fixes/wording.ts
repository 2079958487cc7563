// Tells whether two rules say the same thing, from their words alone. When in doubt, they do not.
import { memo, once } from "../memo.ts"

const FILLER = `a about after all also always an and any are as at be been before by can do does don dont each every for from
  has have i if in instead into is it its just me must my never no not of on one only or other our over per rather s should
  so t than that the their them then there these they this those to unless until use used uses using via we what when where
  whether which while will with without you your avoid ensure make sure first agent developer user project repo repository
  code run running explicitly`
const SYNONYMS = [
  "check verify confirm",
  "done complete finished",
  "say report tell claim declare",
  "remove delete",
  "edit change modify touch",
  "add create",
  "search grep",
  "docs documentation",
  "package dependency",
]
const PROHIBITION = /\b(?:never|not|don['’]?t|avoid|no|without|stop|instead of|rather than)\b/i
/** Scripts written without spaces are compared character by character. */
const WORD = /[\u3040-\u30ff\u4e00-\u9fff]|[a-z\d\u00c0-\u1fff\uac00-\ud7af]+/g
const NAME = /`[^`]+`|(?<!\S)\S*\w[\\/_.]\w\S*|(?<!\S)\S+\/(?!\S)|--[\w-]+/g

const root = (word: string): string =>
  word.length < 4
    ? word
    : word
        .replace(/(?:ies|ied|ying|y)$/, "i")
        .replace(/(?:ations?|ing|ed|es|(?<!s)s|e)$/, "")
        .replace(/(.)\1$/, "$1")

const vocabulary = once(() => ({
  filler: new Set(FILLER.split(/\s+/)),
  synonyms: new Map(SYNONYMS.flatMap((words) => words.split(" ").map((word) => [root(word), words] as const))),
}))

const stemOf = memo((word: string): string | undefined =>
  vocabulary().filler.has(word) ? undefined : (vocabulary().synonyms.get(root(word)) ?? root(word)),
)

type Stems = ReadonlySet<string>

const stemsOf = (text: string): Stems => {
  const stems = new Set<string>()
  for (const word of text.toLowerCase().match(WORD) ?? []) {
    const stem = stemOf(word)
    if (stem !== undefined) stems.add(stem)
  }
  return stems
}

/** What a rule says, in a form that can be compared. */
export interface Wording {
  readonly stems: Stems
  readonly topic: Stems
  /** From its code spans, paths and flags: what makes a rule about this and not that. */
  readonly names: () => Stems
  /** What it asks for, and what it mentions only to rule out. */
  readonly stance: () => { readonly asked: Stems; readonly against: Stems }
}

const stanceOf = (rule: string): ReturnType<Wording["stance"]> => {
  const clauses = rule.split(/[.;:,](?: |$)|[—–]/).map((clause) => {
    const at = clause.search(PROHIBITION)
    // "Never commit without the tests" asks for what "test before you commit" does.
    return at < 0 || / (?:unless|until|without) /.test(clause.slice(at))
      ? [clause, ""]
      : [clause.slice(0, at), clause.slice(at)]
  })
  const asked = stemsOf(clauses.map(([before]) => before).join(" "))
  const ruledOut = stemsOf(clauses.map(([, after]) => after).join(" "))
  return { asked, against: new Set([...ruledOut].filter((stem) => !asked.has(stem))) }
}

export const wordingOf = (rule: string, topic = ""): Wording => ({
  stems: stemsOf(rule),
  topic: stemsOf(topic),
  names: once(() => stemsOf((rule.match(NAME) ?? []).join(" "))),
  stance: once(() => stanceOf(rule)),
})

const shared = (a: Stems, b: Stems): number => {
  let count = 0
  for (const stem of a) if (b.has(stem)) count += 1
  return count
}

const likeness = (a: Stems, b: Stems): number => (2 * shared(a, b)) / (a.size + b.size || 1)

/** "Use pnpm, never npm" and "use npm, never pnpm" have the same words, as do "always squash" and "never squash". */
const areOpposed = (first: Wording, second: Wording): boolean => {
  const [a, b] = [first.stance(), second.stance()]
  const [ab, ba, bothAgainst] = [shared(a.against, b.asked), shared(b.against, a.asked), shared(a.against, b.against)]
  return (ab > 0 && ba > 0 && bothAgainst === 0) || ab + ba > bothAgainst + shared(a.asked, b.asked)
}

/** One word is swapped for another ("lint before a commit", "test before a commit"), or each names what the other does not. */
const areAboutOtherThings = (a: Wording, b: Wording): boolean => {
  const common = shared(a.stems, b.stems)
  const hasOwnNames = (one: Wording, other: Wording): boolean => shared(one.names(), other.stems) < one.names().size
  return (
    (a.stems.size === common + 1 && b.stems.size === common + 1) ||
    (hasOwnNames(a, b) &&
      hasOwnNames(b, a) &&
      shared(a.names(), b.names()) < 0.6 * Math.min(a.names().size, b.names().size))
  )
}

/** A shared topic halves how alike the words must be, at most, and so never suffices. */
export const saySame = (a: Wording, b: Wording): boolean => {
  const withoutTopic = Math.min(a.stems.size, b.stems.size) < 6 ? 0.8 : 0.6
  const needed = withoutTopic * (1 - likeness(a.topic, b.topic) / 2)
  return likeness(a.stems, b.stems) >= needed && !areOpposed(a, b) && !areAboutOtherThings(a, b)
}

/** Whether a line of instructions already says all but a little of what a rule does. */
export const covers = (line: Wording, rule: Wording): boolean =>
  line.stems.size <= rule.stems.size * 3 &&
  shared(rule.stems, line.stems) >= Math.max(rule.stems.size * 0.7, 1) &&
  shared(rule.names(), line.stems) === rule.names().size &&
  !areOpposed(line, rule) &&
  !areAboutOtherThings(line, rule)

/** Which of many wordings share enough stems with one to be worth comparing, without looking at the rest. */
export const makeWordingIndex = <A>() => {
  const items: Array<A> = []
  const byStem = new Map<string, Array<number>>()
  return {
    add: ({ stems }: Wording, item: A): void => {
      for (const stem of stems) if (byStem.get(stem)?.push(items.length) === undefined) byStem.set(stem, [items.length])
      items.push(item)
    },
    /** In the order added, those that have at least this share of its stems. */
    near: ({ stems }: Wording, share: number): ReadonlyArray<A> => {
      const counts = new Uint16Array(items.length)
      for (const stem of stems) for (const at of byStem.get(stem) ?? []) counts[at] = (counts[at] ?? 0) + 1
      return items.filter((_, at) => (counts[at] ?? 0) >= stems.size * share)
    },
  }
}
