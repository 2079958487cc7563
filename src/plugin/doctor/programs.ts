import { join } from "node:path"
import * as Effect from "effect/Effect"
import { exists } from "../../events/platform/files.ts"
import { runProgram, type Spawner } from "../../events/platform/programs.ts"
import { runClaude } from "../../pipeline/claude-code/client/command.ts"
import { type Plugin, versionOf } from "../../pipeline/claude-code/client/registration.ts"
import { hint } from "../hints/hint.ts"
import { howToReinstall } from "../hints/reinstall.ts"
import { BUILT_SCRIPTS } from "../scripts.ts"
import { isOlder, OLDEST_NODE, VERSION } from "../version.ts"
import { shortPath } from "../views/words.ts"
import { type Check, checksOf } from "./check.ts"

const OLDEST_CLAUDE_WITH_PANES = "2.1.333"

const versionIn = (printed: string): string | undefined => printed.match(/\d+\.\d+\.\d+/)?.[0]

/** The hooks run whichever `node` is on PATH, which need not be the one running now. */
export const checkNode: Effect.Effect<Check, never, Spawner> = Effect.gen(function* () {
  const { ok, problem } = checksOf("node")
  const { stdout } = yield* Effect.orElseSucceed(runProgram("node", ["--version"], "10 seconds"), () => ({
    stdout: "",
  }))
  const version = versionIn(stdout)
  const advice = `Put Node ${OLDEST_NODE} or later on the PATH that Claude Code starts with.`
  if (!version) return problem("There is no `node` on PATH, so the hooks cannot run.", advice)
  return isOlder(version, OLDEST_NODE) ? problem(`Node ${version} is too old.`, advice) : ok(`Node ${version}`)
})

export const checkClaude: Effect.Effect<Check, never, Spawner> = Effect.suspend(() => {
  const { ok, warning, problem } = checksOf("claude")
  return Effect.match(runClaude("--version"), {
    onFailure: (error) =>
      error._tag === "ClaudeMissing"
        ? problem("There is no `claude` on PATH.", "Install Claude Code, or add its folder to PATH.")
        : problem(error.message, "Reinstall Claude Code."),
    onSuccess: (printed) => {
      const version = versionIn(printed) ?? "of an unknown version"
      return isOlder(version, OLDEST_CLAUDE_WITH_PANES)
        ? warning(
            `Claude Code ${version} cannot draw the pane, which needs ${OLDEST_CLAUDE_WITH_PANES}.`,
            "Run `claude update`.",
          )
        : ok(`Claude Code ${version}`)
    },
  })
})

export const checkPlugin = (installed: ReadonlyArray<Plugin>): Check => {
  const { ok, warning, problem } = checksOf("plugin")
  const enabled = installed.filter(({ enabled }) => enabled !== false)
  const plugin = enabled[0] ?? installed[0]
  if (!plugin) return problem("The plugin is not installed.", `Run ${hint("install")}.`)
  if (plugin.errors?.length) return problem(`Claude Code cannot load it: ${plugin.errors.join("; ")}`, howToReinstall())
  if (enabled.length === 0) return problem("The plugin is disabled.", `Run \`claude plugin enable ${plugin.id}\`.`)
  const ids = [...new Set(enabled.map(({ id }) => id))]
  if (ids.length > 1)
    return warning(`It is installed twice: ${ids.join(", ")}.`, "Remove one with `claude plugin uninstall`.")

  const [version, folder] = [versionOf(plugin), plugin.readFromFolder ?? plugin.installPath ?? ""]
  if (version !== VERSION) {
    const advice = isOlder(version, VERSION) ? howToReinstall() : "Upgrade this command to match."
    return warning(`The plugin is ${version}, and this command is ${VERSION}.`, advice)
  }
  const missing = BUILT_SCRIPTS.filter((script) => !exists(join(folder, "scripts", script)))
  return missing.length > 0
    ? problem(`${shortPath(folder)} lacks ${missing.join(", ")}.`, howToReinstall())
    : ok(`${version}, in ${shortPath(folder)}`)
}
