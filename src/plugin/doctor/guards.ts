import { resolve } from "node:path"
import { attempt, exists, jsonAt, stat, textAt } from "../../events/platform/files.ts"
import { guardDataPath, guardFailurePath, guardScriptPath } from "../../events/store-paths.ts"
import { guardsInHooks } from "../../projections/fixes/claude-code/guard-hook.ts"
import type { InstalledGuard } from "../../projections/fixes/setup.ts"
import type { Guards } from "../../projections/guards/guards.ts"
import { isScriptCurrent } from "../guard/keep-guards.ts"
import { hint } from "../hints/hint.ts"
import { oneLine } from "../views/plain.ts"
import { counted, shortPath } from "../views/words.ts"
import { type Check, checksOf } from "./check.ts"

const RECENT_MS = 7 * 24 * 3_600_000
const MAX_SETTINGS_BYTES = 10_000_000
const howToRestore = (): string => `Run ${hint("scan")}, which writes it again.`

const { ok, warning, problem } = checksOf("guards")

const troubleWith = (
  { guard, path, script }: InstalledGuard & { readonly script: string },
  { armed }: Guards,
  home: string,
  now: number,
): Check | undefined => {
  const named = `Guard ${guard} in ${shortPath(path)}`
  if (resolve(script) !== guardScriptPath(home) && !exists(script))
    return problem(
      `${named} stops nothing, since ${shortPath(script)} is gone.`,
      "The store has moved. Undo the guard, and apply it again.",
    )
  if (!armed.has(guard))
    return problem(`${named} stops nothing, since the log has no rule for it.`, "Remove its hooks from that file.")
  if (jsonAt(guardDataPath(home, guard)).guard !== guard)
    return problem(`${named} stops nothing, since its data is missing or damaged.`, howToRestore())
  const failure = guardFailurePath(home, guard)
  const failedAt = attempt(() => stat(failure))?.mtimeMs ?? 0
  if (now - failedAt > RECENT_MS) return undefined
  return warning(
    `${named} failed (${oneLine(textAt(failure, 100) ?? "")}) on ${new Date(failedAt).toISOString().slice(0, 10)}, and let the call through.`,
    "If it happens again, report it as a bug.",
  )
}

/** A guard that cannot run lets every call through and says nothing, so only this tells. Silent where there are none. */
export const checkGuards = (
  logged: ReadonlyArray<InstalledGuard>,
  guards: Guards,
  { home, now, hasNode }: { readonly home: string; readonly now: number; readonly hasNode: boolean },
): ReadonlyArray<Check> => {
  const installed = logged.flatMap((each) => {
    const script = guardsInHooks(jsonAt(each.path, MAX_SETTINGS_BYTES).hooks).get(each.guard)
    return script === undefined ? [] : { ...each, script }
  })
  if (installed.length === 0) return []
  const all = counted(installed.length, "guard")
  if (!hasNode) return [problem(`Without Node, ${all} can stop nothing.`, "Mend the problem with Node above.")]
  if (!isScriptCurrent(home))
    return [
      problem(
        `The guards' script in ${shortPath(home)} is missing, damaged or from another release, so ${all} may stop nothing.`,
        howToRestore(),
      ),
    ]
  const troubles = installed.flatMap((each) => troubleWith(each, guards, home, now) ?? [])
  return troubles.length > 0 ? troubles : [ok(`${all} in place`)]
}
