import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import { Job, NOTICE_SHOWN } from "../../../events/control-events.ts"
import { undoEveryGuard } from "../../../pipeline/apply/guards.ts"
import {
  installedPlugins,
  PLUGIN_ID,
  register,
  unregister,
  versionOf,
} from "../../../pipeline/claude-code/client/registration.ts"
import { callOff } from "../../../pipeline/supervise/take-over.ts"
import { settingsOf } from "../../../projections/status/settings.ts"
import { statusProjection } from "../../../projections/status/status.ts"
import { Store } from "../../../projections/store/store.ts"
import { refuse } from "../../actions/refusal.ts"
import { withStore } from "../../actions/with-store.ts"
import { removeGuardFiles } from "../../guard/keep-guards.ts"
import { hint } from "../../hints/hint.ts"
import { copyPlugin, pluginFolder, removePlugin } from "../../install/plugin-folder.ts"
import { VERSION } from "../../version.ts"
import { judgeNotice } from "../../views/notice.ts"
import { oneLine } from "../../views/plain.ts"
import { shortPath } from "../../views/words.ts"
import { print, say } from "../output.ts"

const whatWasDone = (before: string | undefined): string => {
  if (before === undefined) return `Installed vibesenpai ${VERSION}`
  return before === VERSION ? `Reinstalled vibesenpai ${VERSION}` : `Replaced vibesenpai ${before} with ${VERSION}`
}

const installPlugin = Effect.gen(function* () {
  const store = yield* Store
  const status = yield* store.read(statusProjection)
  const installed = yield* installedPlugins
  const other = installed.find(({ id }) => id !== PLUGIN_ID)
  if (other)
    return yield* refuse(
      `The plugin is already installed as ${other.id}, and two copies would each run. Upgrade that one with \`claude plugin update\`, or run ${hint("uninstall")} first.`,
    )
  const [before] = installed
  yield* copyPlugin
  yield* register(pluginFolder(), before !== undefined)

  const settings = settingsOf(status)
  const next = before
    ? "Sessions that are open take it up after /reload-plugins."
    : "Start Claude Code: your history is read in the background, and /vibesenpai:insights shows what was found."
  yield* print((page) => [
    `${whatWasDone(before && versionOf(before))} in:`,
    `  ${oneLine(pluginFolder())}`,
    ...page.paragraph(next),
    "",
  ])
  if (!settings["judge.enabled"])
    return yield* say(
      "The judge is off, so only the free checks run. Turn it on with /vibesenpai:judge on in a session.",
    )
  yield* say(judgeNotice(settings, `${hint("judge off")}, or /vibesenpai:judge off in a session`))
  if (!status.noticeShown) yield* store.record(NOTICE_SHOWN)
})

/** A guard's hook is in a project's settings, and would go on refusing calls without the plugin. */
const removeGuards = Effect.gen(function* () {
  const { home } = yield* Store
  const undone = yield* Effect.orElseSucceed(undoEveryGuard, () => [])
  yield* removeGuardFiles(home)
  for (const { guard, path, refusal } of undone)
    yield* say(
      refusal === undefined
        ? `Removed guard ${guard} from ${shortPath(path)}.`
        : `Guard ${guard} stops nothing now, but its hooks are still in ${shortPath(path)}: ${refusal}`,
    )
})

const uninstallPlugin = Effect.gen(function* () {
  const wasInstalled = yield* unregister
  yield* removePlugin
  // A store that cannot be written is no reason to fail: no pass can go on in it either.
  if (wasInstalled) yield* Effect.ignore(Effect.forEach(Job.literals, callOff))
  yield* removeGuards
  const { home } = yield* Store
  yield* print((page) => [
    ...page.paragraph(
      `${wasInstalled ? "Uninstalled the plugin." : "The plugin was not installed."} Your log is kept. To erase it, delete:`,
    ),
    `  ${oneLine(home)}`,
  ])
})

export const install = Command.make("install", {}, () => withStore(installPlugin)).pipe(
  Command.withDescription("Add the plugin to Claude Code, or upgrade it"),
)

export const uninstall = Command.make("uninstall", {}, () => withStore(uninstallPlugin)).pipe(
  Command.withDescription("Remove the plugin and its guards, and keep the log"),
)
