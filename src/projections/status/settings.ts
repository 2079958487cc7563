import * as Schema from "effect/Schema"
import { Preset } from "../../events/kinds.ts"
import type { Status } from "./status.ts"

const Folders = Schema.Array(Schema.NonEmptyString)
const between = (minimum: number, maximum: number) => Schema.Int.check(Schema.isBetween({ minimum, maximum }))

export const Settings = Schema.Struct({
  preset: Preset,
  sources: Folders,
  "judge.enabled": Schema.Boolean,
  "judge.transport": Schema.Literals(["auto", "sdk", "claude"]),
  "judge.model": Schema.String.check(Schema.isPattern(/^\w[\w.:/@[\]-]{0,199}$/)),
  "judge.exclude": Folders,
  "judge.dailyTokens": between(0, 1_000_000_000),
  "judge.minimumTokens": between(0, 1_000_000_000),
  "judge.catchUp": between(0, 10_000),
  "judge.dueTurns": between(1, 100_000),
  "judge.idleMinutes": between(0, 100_000),
  "judge.concurrency": between(1, 3),
  "judge.timeoutSeconds": between(1, 3600),
})
export type Settings = typeof Settings.Type
export type SettingKey = keyof Settings

export const defaultSettings: Settings = {
  preset: "core",
  sources: [],
  "judge.enabled": true,
  "judge.transport": "auto",
  "judge.model": "haiku",
  "judge.exclude": [],
  "judge.dailyTokens": 2_000_000,
  "judge.minimumTokens": 52_000,
  "judge.catchUp": 200,
  "judge.dueTurns": 50,
  "judge.idleMinutes": 60,
  "judge.concurrency": 3,
  "judge.timeoutSeconds": 300,
}

export const isSettingKey = (key: string): key is SettingKey => Object.hasOwn(defaultSettings, key)

/** A stored value that this release does not accept gives way to the default. */
export const settingsOf = (status: Status): Settings => ({
  ...defaultSettings,
  ...Object.fromEntries(
    Object.entries(status.settings).filter(
      ([key, value]) => isSettingKey(key) && Schema.is(Settings.fields[key])(value),
    ),
  ),
})
