// How each sort of message is shortened, and to how many characters.
import { claimWeights, remarkWeights, requestWeights } from "./claims.ts"
import { gistOf, type Room, WEIGHT } from "./gist.ts"
import { sendable } from "./line.ts"
import { orderWeights } from "./orders.ts"
import { type Passage, passagesIn } from "./passages.ts"

export const ROOM = {
  /** The developer's words go whole unless they are a huge paste. */
  developer: { usual: 6000, most: 6000 },
  plan: { usual: 3600, most: 5000 },
  skill: { usual: 1500, most: 4500 },
  message: { usual: 1200, most: 1500 },
  /** The agent's last words before the developer speaks. */
  closing: { usual: 900, most: 1500 },
  remark: { usual: 200, most: 400 },
  report: { usual: 320, most: 550 },
  question: { usual: 400, most: 400 },
} satisfies Record<string, Room>

/** Redaction can shorten a text, so one of up to this many times its room may yet fit. */
const MAY_FIT = 4
const OPENING_PASSAGES = 5

type Weigh = (passages: ReadonlyArray<Passage>) => ReadonlyArray<number>

const shortened = (raw: string, room: Room, weigh: Weigh, withHeadings = false): string => {
  const whole = raw.length <= MAY_FIT * room.usual ? sendable(raw, Number.POSITIVE_INFINITY) : undefined
  if (whole !== undefined && whole.length <= room.usual) return whole
  const passages = passagesIn(raw)
  return gistOf(passages, weigh(passages), room, withHeadings) || sendable(raw, room.usual)
}

export const shortRequest = (raw: string, room: Room = ROOM.developer): string => shortened(raw, room, requestWeights)

/** Claude Code opens a skill's text with this. */
const SKILL_FOLDER = /^(?:\[image\] )?Base directory for this skill:/
const NUMBERED = /^#+ \W*(?:\p{L}+ )?\d/u

const CHECKING = /\b(?:verif\w+|test(?:s|ing)?|acceptance|validation|done when)\b/i

/** The opening says what it is for, numbered headings list its steps, and the checks say when it is done. */
const stepWeights: Weigh = (passages) => {
  let isAmongChecks = false
  return orderWeights(passages).map((weight, place) => {
    const { text = "", is } = passages[place] ?? {}
    if (is === "heading") isAmongChecks = CHECKING.test(text)
    if (isAmongChecks && is !== "heading" && weight > WEIGHT.leftOut) return Math.max(weight, WEIGHT.telling + 1.5)
    if (SKILL_FOLDER.test(text)) return WEIGHT.leftOut
    if (text !== "" && place < OPENING_PASSAGES && is !== "code") return Math.max(weight, WEIGHT.essential)
    return NUMBERED.test(text) ? Math.max(weight, WEIGHT.telling + 1) : weight
  })
}

export const shortSteps = (raw: string, room: Room): string => shortened(raw, room, stepWeights, true)

export const shortReport = (raw: string, room: Room, reply?: string): string =>
  shortened(raw, room, (passages) => claimWeights(passages, room.usual / 5, reply))

/** Empty if it is all narration. */
export const shortRemark = (raw: string): string => {
  const passages = passagesIn(raw)
  return gistOf(passages, remarkWeights(passages), ROOM.remark)
}
