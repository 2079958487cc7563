import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { LogError } from "../../events/log/event-log.ts"
import { tagOf } from "../../events/select-events.ts"
import { isEditTool } from "../../events/tools.ts"
import { Entry, type EntryOf, turnKey } from "../../events/transcript-events.ts"
import type { Finding } from "../findings/merge.ts"
import type { Projection } from "../projection.ts"
import { Store } from "../store.ts"
import { commandWords, pathNames } from "./remedy.ts"
import { checksRun, partsRunning, partsTouching } from "./sightings.ts"

const Text = Schema.String
const Texts = Schema.Array(Text)

/** What fixes need to know about the logged calls. */
const Probes = Schema.Struct({ commands: Texts, paths: Texts, checks: Schema.Boolean })
type Probes = typeof Probes.Type

const Sighting = Schema.Struct({
  key: Text,
  thread: Text,
  turn: Schema.Int,
  at: Schema.Int,
  isEdit: Schema.Boolean,
  /** The simple commands that matter, or the edited file. */
  parts: Texts,
})
export type Sighting = typeof Sighting.Type

const CheckRun = Schema.Struct({ thread: Text, folder: Text, check: Text })
export type CheckRun = typeof CheckRun.Type

/** Only the calls that some finding's remedy asks about, so its size follows the fixes and not the history. */
export interface Calls {
  /** By probe, then by thread and turn. */
  readonly sightings: Map<string, Map<string, Sighting>>
  readonly checks: Map<string, CheckRun>
}

export const commandProbe = (words: ReadonlyArray<string>): string => `run ${words.join(" ")}`
export const pathProbe = (names: string): string => `edit ${names}`

const empty = (): Calls => ({ sightings: new Map(), checks: new Map() })

const addSighting = ({ sightings }: Calls, probe: string, sighting: Sighting): void =>
  void sightings.set(probe, (sightings.get(probe) ?? new Map()).set(`${sighting.thread} ${sighting.key}`, sighting))

const addCheck = ({ checks }: Calls, run: CheckRun): void =>
  void checks.set(`${run.thread} ${run.folder} ${run.check}`, run)

const isCall = Schema.is(Entry.cases.ToolCalled)
const isSnapshot = Schema.is(
  Schema.Struct({
    probes: Text,
    sightings: Schema.Array(Schema.Tuple([Text, Schema.Array(Sighting)])),
    checks: Schema.Array(CheckRun),
  }),
)

const projectionFor = (probes: Probes): Projection<Calls> => {
  const commands = probes.commands.map((command) => command.split(" "))
  const take = (calls: Calls, call: EntryOf<"ToolCalled">): void => {
    const { thread, turn, at } = call
    const sight = (probe: string, parts: ReadonlyArray<string>): void => {
      if (parts.length > 0)
        addSighting(calls, probe, { key: turnKey(call), thread, turn, at, isEdit: isEditTool(call.tool), parts })
    }
    for (const words of commands) sight(commandProbe(words), partsRunning(call, words))
    for (const names of probes.paths) sight(pathProbe(names), partsTouching(call, names))
    for (const run of probes.checks ? checksRun(call) : []) addCheck(calls, { thread, ...run })
  }
  return {
    name: "calls",
    version: 1,
    readsEntries: true,
    empty,
    fold: (calls, commit) => {
      for (const event of commit.stream === "history" ? commit.events() : [])
        if (tagOf(event) === "ToolCalled" && isCall(event)) take(calls, event)
      return calls
    },
    toSnapshot: ({ sightings, checks }) => ({
      probes: JSON.stringify(probes),
      sightings: Array.from(sightings, ([probe, found]) => [probe, [...found.values()]]),
      checks: [...checks.values()],
    }),
    // A new question about the calls means reading them again.
    fromSnapshot: (json) => {
      if (!isSnapshot(json) || json.probes !== JSON.stringify(probes)) return undefined
      const calls = empty()
      for (const [probe, found] of json.sightings) for (const sighting of found) addSighting(calls, probe, sighting)
      for (const run of json.checks) addCheck(calls, run)
      return calls
    },
  }
}

/** The store keeps one view for each projection object, so equal probes must give the same one. */
const projections = new Map<string, Projection<Calls>>()

/** The calls that these findings' fixes are tested against. Where no fix needs any, nothing is read. */
export const readCalls = (findings: ReadonlyArray<Finding>): Effect.Effect<Calls, LogError, Store> => {
  const remedies = findings.flatMap(({ remedy }) => remedy ?? [])
  const probes: Probes = {
    commands: [...new Set(remedies.flatMap((remedy) => commandWords(remedy)?.join(" ") ?? []))].sort(),
    paths: [...new Set(remedies.flatMap((remedy) => pathNames(remedy) ?? []))].sort(),
    checks: remedies.some(({ unchecked }) => unchecked),
  }
  if (probes.commands.length + probes.paths.length === 0 && !probes.checks) return Effect.sync(empty)
  const projection = projections.get(JSON.stringify(probes)) ?? projectionFor(probes)
  projections.set(JSON.stringify(probes), projection)
  return Store.use((store) => store.read(projection))
}
