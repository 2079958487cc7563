import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { type ThreadId, turnDigest } from "../../events/ids.ts"
import type { LogError } from "../../events/log/event-log.ts"
import { tagOf } from "../../events/select-events.ts"
import { Entry, type EntryOf } from "../../events/transcript-events.ts"
import type { Finding } from "../findings/merge.ts"
import { memo } from "../memo.ts"
import type { Projection } from "../projection.ts"
import { Store } from "../store/store.ts"
import { commandWords, pathNames } from "./remedy.ts"
import { checksRun, partsRunning, partsTouching } from "./sightings.ts"

/** A call that answers a probe. */
export interface Sighting {
  /** The same in every copy of the call. */
  readonly key: string
  readonly turn: number
  readonly at: number
  readonly tool: string
  /** The simple commands that matter, or the edited file. */
  readonly parts: ReadonlyArray<string>
}

/**
 * Only the calls that some finding's remedy asks about, by probe and then by thread. Each thread's are one text, with
 * a line for a call and tabs between its fields, so that a view pays to unpack only the threads that it looks at.
 */
export type Calls = Map<string, Map<string, string>>

export const commandProbe = (words: ReadonlyArray<string>): string => `run ${words.join(" ")}`
export const pathProbe = (names: string): string => `edit ${names}`
export const CHECKS_PROBE = "checks"
export const POWERSHELL_PROBE = "powershell"

const pack = (call: EntryOf<"ToolCalled">, parts: ReadonlyArray<string>): string =>
  [turnDigest(call), call.turn, call.at, call.tool, ...parts.map((part) => part.replace(/[\t\n]/g, "\r"))].join("\t")

/** A call that was read twice is listed twice. */
export const sightingsIn = (calls: Calls, probe: string, thread: ThreadId): ReadonlyArray<Sighting> =>
  (calls.get(probe)?.get(thread)?.split("\n") ?? []).map((line) => {
    const [key = "", turn, at, tool = "", ...parts] = line.split("\t")
    return { key, turn: Number(turn), at: Number(at), tool, parts }
  })

const finderFor = (probe: string): ((call: EntryOf<"ToolCalled">) => ReadonlyArray<string>) => {
  const [verb, ...words] = probe.split(" ")
  if (probe === POWERSHELL_PROBE) return ({ tool }) => (tool === "PowerShell" ? [tool] : [])
  if (verb === "run") return (call) => partsRunning(call, words)
  return verb === "edit" ? (call) => partsTouching(call, words.join(" ")) : checksRun
}

const isCall = Schema.is(Entry.cases.ToolCalled)
const isSnapshot = Schema.is(Schema.Array(Schema.Tuple([Schema.String, Schema.Record(Schema.String, Schema.String)])))

/** Keyed by its probes, one a line: the store keeps one view for each projection object. */
const projectionFor = memo((listed: string): Projection<Calls> => {
  const finders = listed.split("\n").map((probe) => ({ probe, find: finderFor(probe) }))
  const take = (calls: Calls, call: EntryOf<"ToolCalled">): void => {
    for (const { probe, find } of finders) {
      const parts = find(call)
      const earlier = calls.get(probe)?.get(call.thread)
      // Of checks and of PowerShell, it is enough to know that a session ran each.
      const isOnce = probe === CHECKS_PROBE || probe === POWERSHELL_PROBE
      if (parts.every((part) => isOnce && `${earlier}\n`.includes(`\t${part}\n`))) continue
      calls.get(probe)?.set(call.thread, (earlier === undefined ? "" : `${earlier}\n`) + pack(call, parts))
    }
  }
  return {
    name: "calls",
    version: 4,
    readsEntries: true,
    empty: () => new Map(finders.map(({ probe }) => [probe, new Map()])),
    fold: (calls, commit) => {
      for (const event of commit.stream === "history" ? commit.events() : [])
        if (tagOf(event) === "ToolCalled" && isCall(event)) take(calls, event)
      return calls
    },
    toSnapshot: (calls) => Array.from(calls, ([probe, threads]) => [probe, Object.fromEntries(threads)]),
    // A new question about the calls means reading them again.
    fromSnapshot: (json) =>
      isSnapshot(json) && json.map(([probe]) => probe).join("\n") === listed
        ? new Map(json.map(([probe, threads]) => [probe, new Map(Object.entries(threads))]))
        : undefined,
  }
})

const probesOf = ({ remedy }: Finding): ReadonlyArray<string> => {
  const words = remedy?.forbiddenCommand && commandWords(remedy)
  const names = remedy?.forbiddenPath && pathNames(remedy)
  return [
    words && [commandProbe(words), POWERSHELL_PROBE],
    names && pathProbe(names),
    remedy?.unchecked && CHECKS_PROBE,
  ].flatMap((probe) => probe || [])
}

/** The calls that these findings' fixes are tested against. Where no fix needs any, nothing is read. */
export const readCalls = (findings: ReadonlyArray<Finding>): Effect.Effect<Calls, LogError, Store> => {
  const probes = [...new Set(findings.filter(({ remedy }) => remedy).flatMap(probesOf))].sort()
  return probes.length === 0
    ? Effect.succeed(new Map())
    : Store.use((store) => store.read(projectionFor(probes.join("\n"))))
}
