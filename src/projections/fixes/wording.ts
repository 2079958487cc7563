const FILLER = new Set(
  `a about after all also always an and any are as at be been before by can do does don dont each every for from has have i
  if in instead into is it its just me must my never no not of on one only or other our over per rather s should so t than
  that the their them then there these they this those to unless until use used uses using via we what when where whether
  which while will with without you your avoid ensure make sure first agent developer user project repo repository code`.split(
    /\s+/,
  ),
)
const PROHIBITION = /\b(?:never|not|don['’]?t|avoid|no|without|stop)\b/i

const stem = (word: string): string =>
  word.length < 4
    ? word
    : word
        .replace(/(?:ies|ied|ying|y)$/, "i")
        .replace(/(?:ations?|ing|ed|es|(?<!s)s|e)$/, "")
        .replace(/(.)\1$/, "$1")

const stemsOf = (text: string): ReadonlySet<string> =>
  new Set(
    // Scripts written without spaces are compared character by character.
    (text.toLowerCase().match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}]+/gu) ?? [])
      .filter((word) => !FILLER.has(word))
      .map(stem),
  )

/** What a rule says, in a form that can be compared. */
export interface Wording {
  readonly stems: ReadonlySet<string>
  readonly topic: ReadonlySet<string>
  /** Stems of its code spans, paths and flags: what makes a rule about this and not that. */
  readonly names: ReadonlySet<string>
  /** Stems that it only mentions to rule them out, and those that it asks for. */
  readonly against: ReadonlySet<string>
  readonly asked: ReadonlySet<string>
}

export const wordingOf = (rule: string, topic = ""): Wording => {
  const [asked, against] = [new Set<string>(), new Set<string>()]
  for (const clause of rule.split(/[.;:,](?: |$)|[—–]/)) {
    const at = clause.search(new RegExp(`${PROHIBITION.source}|\\b(?:instead of|rather than)\\b`, "i"))
    for (const each of stemsOf(at < 0 ? clause : clause.slice(0, at))) asked.add(each)
    for (const each of stemsOf(at < 0 ? "" : clause.slice(at))) against.add(each)
  }
  return {
    stems: stemsOf(rule),
    topic: stemsOf(topic),
    names: stemsOf((rule.match(/`[^`]+`|\S*\w[/_.]\w\S*|\S+\/(?=\s|$)|--[\w-]+/g) ?? []).join(" ")),
    against: new Set([...against].filter((each) => !asked.has(each))),
    asked,
  }
}

const shared = (a: ReadonlySet<string>, b: ReadonlySet<string>): number => {
  let count = 0
  for (const each of a) if (b.has(each)) count += 1
  return count
}

const likeness = (a: ReadonlySet<string>, b: ReadonlySet<string>): number => (2 * shared(a, b)) / (a.size + b.size || 1)

/** "Use pnpm, never npm" and "use npm, never pnpm" have the same words, as do "always squash" and "never squash". */
const areOpposed = (a: Wording, b: Wording): boolean => {
  const [ab, ba] = [shared(a.against, b.asked), shared(b.against, a.asked)]
  const agreed = shared(a.against, b.against) + shared(a.asked, b.asked)
  return ab + ba > agreed || (ab > 0 && ba > 0 && shared(a.against, b.against) === 0 && ab + ba >= agreed)
}

/** Each names something that the other never mentions. */
const nameOtherThings = (a: Wording, b: Wording): boolean =>
  shared(a.names, b.stems) < a.names.size && shared(b.names, a.stems) < b.names.size && likeness(a.names, b.names) < 0.7

/** Whether two rules ask for the same thing. A shared topic lowers how alike their words must be, and never suffices. */
export const saySame = (a: Wording, b: Wording): boolean => {
  const words = likeness(a.stems, b.stems)
  if (words < 0.3) return false
  const topic = likeness(a.topic, b.topic)
  const needed = topic >= 0.75 ? 0.3 : topic >= 0.5 ? 0.45 : Math.min(a.stems.size, b.stems.size) < 6 ? 0.8 : 0.6
  return words >= needed && !areOpposed(a, b) && !nameOtherThings(a, b)
}

/** Whether a line of instructions already says all but a little of what a rule does. */
export const covers = (line: Wording, rule: Wording): boolean =>
  shared(rule.stems, line.stems) >= Math.max(Math.min(2, rule.stems.size), rule.stems.size * 0.75, 1) &&
  line.stems.size <= rule.stems.size * 3 &&
  shared(rule.names, line.stems) === rule.names.size &&
  !areOpposed(line, rule)
