import { isAbsolute } from "node:path"
import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { SettingValue } from "../../../events/control-events.ts"
import { exists } from "../../../events/platform/files.ts"
import { absolutePath } from "../../../events/store-paths.ts"
import { projectOf, realFolder } from "../../../pipeline/claude-code/transcripts/project.ts"
import { readJudgeState } from "../../../projections/jobs/judge-state.ts"
import {
  defaultSettings,
  isSettingKey,
  type SettingKey,
  Settings,
  settingsOf,
} from "../../../projections/status/settings.ts"
import { statusProjection } from "../../../projections/status/status.ts"
import { Store } from "../../../projections/store/store.ts"
import { namedProject } from "../../actions/query.ts"
import { type Refusal, refuse } from "../../actions/refusal.ts"
import { withStore } from "../../actions/with-store.ts"
import { oneLine } from "../../views/plain.ts"
import { counted } from "../../views/words.ts"
import { jsonFlag } from "../flags.ts"
import { print, printJson, say } from "../output.ts"

const CHOICES: Readonly<Record<SettingKey, string>> = {
  preset: "core, standard or all",
  sources: "any number of folders",
  "judge.enabled": "true or false",
  "judge.transport": "auto, sdk or claude",
  "judge.model": "haiku, sonnet, opus or a model id",
  "judge.exclude": "any number of projects, by folder or name",
  "judge.dailyTokens": "a whole number from 0 to 1000000000",
  "judge.minimumTokens": "a whole number from 0 to 1000000000",
  "judge.catchUp": "a whole number from 0 to 10000",
  "judge.dueTurns": "a whole number from 1 to 100000",
  "judge.idleMinutes": "a whole number from 0 to 100000",
  "judge.concurrency": "1, 2 or 3",
  "judge.timeoutSeconds": "a whole number from 1 to 3600",
}
const SWITCH = new Map(Object.entries({ true: true, on: true, false: false, off: false }))

const keyOf = (typed: string): Effect.Effect<SettingKey, Refusal> =>
  isSettingKey(typed)
    ? Effect.succeed(typed)
    : refuse(`There is no setting "${typed}". The settings are: ${Object.keys(CHOICES).join(", ")}.`)

const typedValue = (key: SettingKey, words: ReadonlyArray<string>): unknown => {
  const [usual, typed] = [defaultSettings[key], words.join(" ").trim()]
  if (Array.isArray(usual)) return words.filter((word) => word !== "").map(absolutePath)
  if (typeof usual === "boolean") return SWITCH.get(typed.toLowerCase())
  if (typeof usual === "number")
    return /^\d+$|^\d{1,3}(?:[,_]\d{3})+$/.test(typed) ? Number(typed.replace(/\D/g, "")) : typed
  return typed
}

/**
 * A link to a project, a folder in it and a worktree of it all mean that project. A word that is no folder must name
 * one, as with `--project`: kept as a path, it would exclude nothing.
 */
const projectToExclude = Effect.fnUntraced(function* (typed: string) {
  const folder = absolutePath(typed)
  if (exists(folder)) return projectOf(folder)
  return isAbsolute(typed) || typed.startsWith("~") ? realFolder(folder) : yield* namedProject(typed)
})

const shown = (value: SettingValue): string => oneLine(Array.isArray(value) ? value.join(", ") : String(value))

const currentSettings = Store.use((store) => Effect.map(store.read(statusProjection), settingsOf))

const key = Argument.String("KEY").pipe(Argument.withDescription("A setting; `config get` lists them"))

const showSettings = (key: string | undefined, json: boolean) =>
  withStore(
    Effect.gen(function* () {
      const settings = yield* currentSettings
      if (key !== undefined) {
        const value = settings[yield* keyOf(key)]
        return yield* json ? printJson(value) : print(() => [shown(value)])
      }
      if (json) return yield* printJson(settings)
      yield* print((page) =>
        Object.entries(settings).flatMap(([name, value]) =>
          page.paragraph(shown(value) || "(none)", { lead: name.padEnd(22), leadTone: "plain" }),
        ),
      )
    }),
  )

const get = Command.make("get", { key: key.pipe(Argument.withDefault(undefined)), json: jsonFlag }, ({ key, json }) =>
  showSettings(key, json),
).pipe(Command.withDescription("Print one setting, or all of them"))

const change = Effect.fnUntraced(
  function* (key: SettingKey, value: SettingValue) {
    yield* (yield* Store).record({ _tag: "SettingChanged", key, value })
    const { settings, excluded, judge } = yield* readJudgeState
    const now = shown(settings[key])
    // A mistyped folder would exclude nothing, and its project would be sent.
    const effect = key === "judge.exclude" && now ? ` That covers ${counted(excluded.size, "session")} so far.` : ""
    const isTooLate = key === "judge.catchUp" && judge.catchUp !== null
    const remark = isTooLate ? " The catch-up has already been chosen, so that changes nothing." : effect
    yield* say(`${key} is now ${now || "empty"}.${remark}`)
  },
  (effect) => withStore(effect),
)

const values = Argument.String("VALUE").pipe(Argument.withDescription("The new value"), Argument.atLeast(1))

const set = Command.make("set", { key, values }, ({ key, values }) =>
  Effect.gen(function* () {
    const name = yield* keyOf(key)
    const value =
      name === "judge.exclude"
        ? yield* withStore(Effect.forEach(values.filter(Boolean), projectToExclude))
        : typedValue(name, values)
    yield* Schema.is(Settings.fields[name])(value)
      ? change(name, value)
      : refuse(`"${values.join(" ")}" is not a value for ${name}. It takes ${CHOICES[name]}.`)
  }),
).pipe(Command.withDescription("Change a setting"))

const unset = Command.make("unset", { key }, ({ key }) =>
  Effect.flatMap(keyOf(key), (name) => change(name, null)),
).pipe(Command.withDescription("Restore a setting's default"))

export const config = Command.make("config", {}, () => showSettings(undefined, false)).pipe(
  Command.withDescription("Read and change settings"),
  Command.withSubcommands([get, set, unset]),
)
