// Finds the requests that were made again and again. A routine may be several sentences that are typed together.
import { isArrayNonEmpty, isReadonlyArrayNonEmpty, map, sort } from "effect/Array"
import * as Order from "effect/Order"
import { groupedBy } from "../memo.ts"
import { mostTypical } from "./alike.ts"
import { type Message, type Said, sayingOf } from "./messages.ts"
import { isOften, type Repeat } from "./repeat.ts"
import { firstWordOf, stepCount } from "./sentence.ts"
import {
  BUILDS,
  choreCount,
  isWithin,
  type Stems,
  sharedCount,
  specificCount,
  stemsOf,
  wordCount,
} from "./vocabulary.ts"

type Group = ReadonlyArray<Said>

/** One message's wording of a routine. */
interface Telling {
  readonly message: Message
  readonly session: Message["session"]
  readonly sentences: ReadonlyArray<Said>
  readonly text: string
  readonly stems: Stems
}
type Tellings = readonly [Telling, ...Array<Telling>]

/** A sentence is part of a routine if it comes with this share of its tellings. */
const USUAL = 0.6
/** This many words are worth a command, whatever they say. */
const LONG_WORDS = 20
const DAY_MS = 86_400_000

const tellingOf = (message: Message, said: ReadonlyArray<Said>): Telling => {
  // A standing instruction that was found inside a request is already in that request's words.
  const sentences = said
    .toSorted((a, b) => a.position - b.position || b.text.length - a.text.length)
    .filter(({ position }, index, all) => all[index - 1]?.position !== position)
  const text = sentences
    .map(({ text }, index) => (index === sentences.length - 1 || /[.!?:。]$/.test(text) ? text : `${text}.`))
    .join(" ")
  return { message, session: message.session, sentences, text, stems: stemsOf(text) }
}

const VARIABLE =
  /https?:\/\/\S*[\w/]|`[^`]+`|(?:\b[A-Za-z]:[\\/])?@?[\w.-]*\w[\\/.]\w[\w.\\/-]*(?<!\.)|\b[A-Z]+-\d+|\b\d+\b|(?<=[a-z] )[A-Z]\w*[a-z]\w*/g

/** The typical wording, with a placeholder for each number, link or name that most tellings have otherwise. */
const templateOf = (typical: Telling, tellings: Tellings): string => {
  const texts = tellings.map(({ text }) => text.toLowerCase())
  return typical.text.replace(VARIABLE, (found) => {
    const others = texts.filter((text) => text.includes(found.toLowerCase())).length - 1
    if (others > 0 && (others + 1) * 2 >= texts.length) return found
    return /^\d+$/.test(found) ? "<number>" : /^https?:/.test(found) ? "<link>" : "<name>"
  })
}

const isWorthACommand = ({ sentences, text }: Telling): boolean => {
  const words = wordCount(text)
  if (sentences.some(({ mood }) => mood === "request")) {
    const asked = sentences.flatMap(({ mood, text }) => (mood === "request" ? text : [])).join(". ")
    const specific = specificCount(stemsOf(asked))
    return words >= LONG_WORDS || specific >= 4 || (specific >= 3 && (stepCount(asked) > 1 || words >= 7))
  }
  // With no grammar to go by, only its length or its chores set it apart from "yes, go on with the next step".
  return (
    sentences.every(({ mood }) => mood === "foreign") &&
    (words >= LONG_WORDS || (words >= 5 && choreCount(stemsOf(text)) > 1))
  )
}

/** The same task, given again because a session failed or to compare several attempts. */
const isOneTask = (template: string, typical: Telling, tellings: Tellings): boolean => {
  if (template !== typical.text || !BUILDS.has(firstWordOf(template))) return false
  const took = (tellings.at(-1)?.message.at ?? 0) - tellings[0].message.at
  const opensSessions = tellings.every(({ message }) => !message.followsAgent)
  return choreCount(typical.stems) === 0 || (opensSessions && took < DAY_MS)
}

const isRoutine = ({ sentences, stems, text }: Telling, tellings: Tellings): boolean => {
  const isAChore = sentences.length === 1 && choreCount(stems) > 1
  // What only ever comes among other words is a turn of phrase, or the frame around something that a skill would lack.
  const standsAlone = tellings.some((each) => each.message.isWhole && each.text.length * 2 >= each.message.words.length)
  const mayBeAProgram = wordCount(text) >= 2 * LONG_WORDS && !tellings.some(({ message }) => message.isAttended)
  return (standsAlone || isAChore) && !mayBeAProgram
}

/** A routine while it is being found. */
interface Found {
  readonly template: string
  readonly stems: Stems
  readonly tellings: Tellings
}

const isVariant = (a: Stems, b: Stems): boolean =>
  (isWithin(a, b) || isWithin(b, a)) && Math.min(a.size, b.size) * 2 >= Math.max(a.size, b.size)

/** "Stage, commit and push" beside "commit, push and open a PR". */
const isMostlyChoresOf = (stems: Stems, other: Stems): boolean =>
  choreCount(new Set([...stems].filter((stem) => other.has(stem)))) * 2 >= stems.size

/** Adds a routine to those that were typed more. One with a step more or less would read like the same problem. */
const withRoutine = (found: ReadonlyArray<Found>, routine: Found): ReadonlyArray<Found> => {
  const variant = found.find(({ stems }) => isVariant(stems, routine.stems))
  if (!variant) return found.some(({ stems }) => isMostlyChoresOf(routine.stems, stems)) ? found : [...found, routine]
  // The shorter one is what was said each time.
  const common = routine.stems.size < variant.stems.size ? routine : variant
  return found.with(found.indexOf(variant), { ...common, tellings: [...variant.tellings, ...routine.tellings] })
}

const OLDEST_FIRST = Order.mapInput(Order.Number, ({ message }: Telling) => message.at)

const repeatOf = ({ template, tellings }: Found): Repeat => ({
  type: "routine",
  text: template,
  sayings: map(sort(tellings, OLDEST_FIRST), ({ message, text }) => sayingOf(message, text, false)),
})

export interface Routines {
  readonly routines: ReadonlyArray<Repeat>
  /** The sentences that belong to a routine, or to a task that was given again. */
  readonly taken: ReadonlySet<Said>
}

/** `groups` are the sentences that were said often. A message counts for one routine at most. */
export const routinesAmong = (groups: ReadonlyArray<Group>): Routines => {
  const inMessage = groupedBy(
    groups.flatMap((group) => group.map((said) => ({ said, group }))),
    ({ said }) => said.message,
  )
  const used = new Set<Message>()
  const tellingsOf = (seed: Group): ReadonlyArray<Telling> => {
    const messages = [...new Set(seed.map(({ message }) => message))].filter((message) => !used.has(message))
    const beside = groupedBy(
      messages.flatMap((message) => inMessage.get(message) ?? []),
      ({ group }) => group,
    )
    const isUsual = (group: Group): boolean => (beside.get(group)?.length ?? 0) >= messages.length * USUAL
    return messages.map((message) =>
      tellingOf(
        message,
        (inMessage.get(message) ?? []).flatMap(({ said, group }) => (isUsual(group) ? said : [])),
      ),
    )
  }
  const mostTypedFirst = groups
    .filter((group) => group.some(({ mood }) => mood === "request" || mood === "foreign"))
    .map((seed) => ({ seed, typed: tellingsOf(seed).reduce((sum, { text }) => sum + text.length, 0) }))
    .sort((a, b) => b.typed - a.typed)

  let found: ReadonlyArray<Found> = []
  const taken = new Set<Said>()
  for (const { seed } of mostTypedFirst) {
    const candidates = tellingsOf(seed)
    if (!isReadonlyArrayNonEmpty(candidates)) continue
    const typical = mostTypical(candidates)
    // A message that has one sentence of a long routine did not ask for that routine.
    const tellings = candidates.filter(({ stems }) => sharedCount(stems, typical.stems) >= typical.stems.size * USUAL)
    if (!isArrayNonEmpty(tellings) || !isOften(tellings) || !isWorthACommand(typical)) continue
    for (const { message, sentences } of tellings) {
      used.add(message)
      for (const sentence of sentences) taken.add(sentence)
    }
    const template = templateOf(typical, tellings)
    if (isRoutine(typical, tellings) && !isOneTask(template, typical, tellings))
      found = withRoutine(found, { template, stems: typical.stems, tellings })
  }
  return { routines: found.map(repeatOf), taken }
}
