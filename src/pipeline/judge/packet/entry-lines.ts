import { callsByResult, resultsByCall } from "../../../events/call-pairs.ts"
import type { KnownRules } from "../../../events/judge-events.ts"
import { type Entry, type EntryOf, isTurn } from "../../../events/transcript-events.ts"
import { called, notified, returned } from "./call-lines.ts"
import { type Line, type Said, sendable } from "./line.ts"
import { evenShare, loadedRules, RULES_BYTES } from "./loaded-rules.ts"
import { rewoundRows } from "./rewinds.ts"
import { agentSaid, answered, asked, developerSaid, injected } from "./speech-lines.ts"
import { rawText, type ThreadSource } from "./thread-source.ts"

/** Records of tokens and the like lie between two turns, but never this many. */
const NEXT_TURN_WITHIN = 12
/** A longer result is not given in full a second time. */
const WORTH_ABRIDGING = 120

type Load = EntryOf<"InstructionsLoaded">

export interface LineOptions {
  /** The only entries to give lines for, by their indexes. */
  readonly only?: ReadonlySet<number>
  readonly rules?: ReadonlyArray<KnownRules> | undefined
  /** The bytes that instruction files may take. */
  readonly rulesRoom?: number
}

/** The lines for entries `from` up to `to`. Nothing at or after `to` affects them. */
export function* entryLines(
  source: ThreadSource,
  from: number,
  to: number,
  { only, rules = [], rulesRoom = RULES_BYTES }: LineOptions = {},
): Generator<Line> {
  const entries = source.entries.slice(0, to)
  const results = resultsByCall(entries)
  const calls = callsByResult(results)
  const rewound = rewoundRows(entries)
  const earlier = entries.slice(0, from)
  const loaded = new Set<string>()
  const shares = new Map<string, number>()
  const sentOnce = new Set<string>()
  const isFirstTime = (key: string): boolean => !sentOnce.has(key) && Boolean(sentOnce.add(key))
  let turn = earlier.findLast(isTurn)?.turn ?? 0
  let bytesForRules = rulesRoom

  const replyTo = (index: number): string | undefined => {
    const next = entries
      .slice(index + 1, index + NEXT_TURN_WITHIN)
      .find((entry) => isTurn(entry) || entry._tag === "ContextInjected")
    if (next === undefined || next._tag === "ContextInjected") return ""
    return next._tag === "DeveloperSpoke" ? next.textSummary : undefined
  }
  const rulesWithin = (bytes: number, entry: Load): Said => {
    const known = rules.find(({ contentHash }) => contentHash === entry.contentHash)
    return loadedRules(entry, rawText(source, entry), known, bytes)
  }
  /** Files that load with no turn between them share the room, or a long one would leave the next only scraps. */
  const shareRoomFrom = (index: number): void => {
    const together = new Map<string, Load>()
    for (const [offset, entry] of entries.slice(index).entries()) {
      if (entry.sidechain || (only && !only.has(index + offset))) continue
      if (isTurn(entry)) break
      if (entry._tag === "InstructionsLoaded" && !loaded.has(entry.contentHash)) together.set(entry.contentHash, entry)
    }
    const rivals = together.size > 1 ? [...together.values()] : []
    const wanted = rivals.map((entry) => Buffer.byteLength(rulesWithin(bytesForRules, entry).text))
    const share = evenShare(bytesForRules, wanted)
    for (const contentHash of together.keys()) shares.set(contentHash, share)
  }
  const rulesIn = (entry: Load, index: number): Said | undefined => {
    const { contentHash } = entry
    if (loaded.has(contentHash)) return undefined
    if (!shares.has(contentHash)) shareRoomFrom(index)
    loaded.add(contentHash)
    const said = rulesWithin(Math.min(bytesForRules, shares.get(contentHash) ?? bytesForRules), entry)
    bytesForRules -= Buffer.byteLength(said.text)
    return said
  }
  const saidBy = (entry: Extract<Entry, { readonly block: number }>, index: number): Said | undefined => {
    switch (entry._tag) {
      case "DeveloperSpoke":
        return developerSaid(source, entry)
      case "AgentSpoke":
        return agentSaid(source, entry, replyTo(index))
      case "ToolCalled": {
        const result = results.get(entry)
        const wasShown = result?.failureKind !== "tool" && result?.failureKind !== "cascade"
        const isDialog = entry.role === "plan" || entry.role === "question"
        return isDialog && wasShown ? asked(source, entry, result) : called(source, entry, result)
      }
      case "ToolReturned": {
        const said = answered(source, entry, calls.get(entry)) ?? returned(source, entry, calls.get(entry))
        const isRepeat = said?.speaker === "result" && said.text.length > WORTH_ABRIDGING && !isFirstTime(said.text)
        return isRepeat ? { ...said, text: `as before: ${sendable(said.text, WORTH_ABRIDGING / 2)}` } : said
      }
      case "ContextInjected": {
        const said = injected(source, entry, turn) ?? notified(source, entry)
        return said?.speaker === "instructions" && !isFirstTime(said.text) ? { ...said, text: "(as above)" } : said
      }
      case "InstructionsLoaded":
        return rulesIn(entry, index)
    }
  }

  for (const [offset, entry] of entries.slice(from).entries()) {
    const index = from + offset
    const { uuid, at, origin } = entry
    if (isTurn(entry) && !entry.sidechain) turn = entry.turn
    if (only && !only.has(index)) continue
    if (entry._tag === "ConversationRewound") {
      sentOnce.clear()
      const text = "the developer rewound the conversation, so the agent no longer sees the lines marked (rewound)"
      yield { speaker: "harness", label: "NOTE", text, ref: `x${index}`, index, turn, uuid, block: 0, at, origin }
    }
    if (!("block" in entry) || entry.sidechain) continue
    const said = saidBy(entry, index)
    if (!said?.text) continue
    const ref = isTurn(entry) ? `${turn}` : `x${index}`
    yield { ...said, ref, index, turn, uuid, block: entry.block, at, origin, rewoundAt: rewound.get(uuid) }
  }
}
