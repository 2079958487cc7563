// Chooses the lines that one break is shown among: first what could excuse it, and then what is nearest.
import { turnDigest } from "../../../events/ids.ts"
import type { Chance } from "../../../projections/rules/chance.ts"
import { EDITED } from "../packet/call-lines.ts"
import { condense } from "../packet/condense.ts"
import { type Line, sendable } from "../packet/line.ts"
import type { SessionLines } from "./session-lines.ts"

const ROOM_BYTES = 7000
/** Characters of one line. */
const SHOWN = { developer: 800, instructions: 1100, agent: 350, call: 450, result: 170, harness: 200 }
/** How many of each sort, before the break and after it, have their place whatever else there is. */
const SURE = {
  developer: [3, 2],
  naming: [3, 0],
  instructions: [1, 0],
  checks: [8, 2],
  edits: [4, 0],
  agent: [2, 2],
} as const
/** What followed says less than what led up to it. */
const WEIGHT_OF_LATER = 3
/** Beyond this, other lines would only bury the flagged one. */
const FARTHEST = 21

const CHECKING = /\b(?:test|spec|build|lint|check|fmt|format|vet|tsc|verify|gen|make|commit|push)|\bci\b/i

const render = ({ ref, label, text, speaker, members = [], rewoundAt }: Line): string => {
  const notes = [
    ref === "subagent" && "subagent",
    members.length > 1 && `${members.length} edits`,
    rewoundAt !== undefined && "rewound",
  ].filter(Boolean)
  return `${label}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}: ${sendable(text, SHOWN[speaker])}`
}

/** `commands` are those that the check names. */
export const surroundingsOf = (
  { lines: all, isPartial }: SessionLines,
  chance: Chance,
  commands: ReadonlyArray<string>,
): ReadonlyArray<string> => {
  const flagged = all.findLast((line) => line.speaker === "call" && turnDigest(line) === chance.key)
  const position = flagged ? all.indexOf(flagged) : all.findLastIndex(({ at }) => at <= chance.at) + 1
  const before = condense(all.slice(0, position))
  const lines = [...before, flagged, ...condense(all.slice(flagged ? position + 1 : position))]
  const centre = before.length

  const words = commands
    .flatMap((command) => command.toLowerCase().match(/[a-z]{3,}/g) ?? [])
    .filter((word) => word !== "run")
  const namesIt = ({ text }: Line): boolean => words.some((word) => text.toLowerCase().includes(word))
  const nearest = ([earlier, later]: readonly [number, number], isOfSort: (line: Line) => boolean) => {
    const found = lines.flatMap((line, at) => (line && isOfSort(line) ? at : []))
    return [
      ...found
        .filter((at) => at < centre)
        .reverse()
        .slice(0, earlier),
      ...found.filter((at) => at > centre).slice(0, later),
    ]
  }
  const withResult = (at: number): ReadonlyArray<number> => (lines[at + 1]?.speaker === "result" ? [at, at + 1] : [at])
  const distanceOf = (at: number): number => (at < centre ? centre - at : (at - centre) * WEIGHT_OF_LATER)
  const isCheck = (line: Line): boolean =>
    line.speaker === "call" && line.label !== EDITED && (namesIt(line) || CHECKING.test(line.text))
  const byWorth = [
    ...withResult(centre),
    ...nearest(SURE.developer, ({ speaker }) => speaker === "developer"),
    ...nearest(SURE.edits, ({ label }) => label === EDITED),
    ...nearest(SURE.checks, isCheck).flatMap(withResult),
    ...nearest(SURE.instructions, ({ speaker }) => speaker === "instructions"),
    ...nearest(SURE.agent, ({ speaker }) => speaker === "agent"),
    ...nearest(SURE.naming, (line) => line.speaker === "developer" && namesIt(line)),
  ]

  const shown = new Map<number, string>()
  let room = ROOM_BYTES
  /** Gives whether it fitted. */
  const show = (at: number): boolean => {
    if (shown.has(at)) return true
    const line = lines[at]
    const text = `${at === centre ? ">>> " : ""}${line ? render(line) : "the flagged step"}`
    if (Buffer.byteLength(text) > room) return false
    room -= Buffer.byteLength(text)
    shown.set(at, text)
    return true
  }
  for (const at of byWorth) show(at)
  const near = [...lines.keys()].filter((at) => distanceOf(at) <= FARTHEST)
  for (const at of near.sort((a, b) => distanceOf(a) - distanceOf(b))) if (!show(at)) break

  const gap = (count: number): ReadonlyArray<string> => (count > 0 ? [`[lines left out: ${count}]`] : [])
  const inOrder = [...shown].sort(([a], [b]) => a - b)
  return [
    ...(isPartial ? ["[Part of this session may not be shown.]"] : []),
    ...inOrder.flatMap(([at, text], place) => [...gap(at - (inOrder[place - 1]?.[0] ?? -1) - 1), text]),
    ...gap(lines.length - 1 - (inOrder.at(-1)?.[0] ?? 0)),
  ]
}
