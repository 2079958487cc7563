import { delimiter, isAbsolute, join } from "node:path"
import { nodeEnvironment, type Variables } from "../../../events/platform/environment.ts"
import { attempt, requireAccess, stat } from "../../../events/platform/files.ts"

interface Executable {
  readonly command: string
  /** Goes before the caller's own arguments. */
  readonly args: ReadonlyArray<string>
}

const NPM_PACKAGE = join("node_modules", "@anthropic-ai", "claude-code")

/** npm puts a `claude.cmd` on Windows' PATH, which only a shell can start. So what it would start is run instead. */
const NAMES: Readonly<Record<"windows" | "other", ReadonlyArray<string>>> = {
  windows: ["claude.exe", join(NPM_PACKAGE, "bin", "claude.exe"), join(NPM_PACKAGE, "cli.js")],
  other: ["claude"],
}

const isRunnable = (path: string): boolean | undefined =>
  attempt(() => {
    requireAccess(path, "run")
    return stat(path)?.isFile()
  })

/** The user's Claude Code. Relative folders on PATH are skipped, so that a project cannot supply its own. */
export const findClaude = (
  env: Variables,
  platform: NodeJS.Platform = nodeEnvironment.platform,
): Executable | undefined => {
  const path = (env.PATH ?? env.Path ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .flatMap((folder) => NAMES[platform === "win32" ? "windows" : "other"].map((name) => join(folder, name)))
    .find(isRunnable)
  if (path === undefined) return undefined
  return path.endsWith(".js") ? { command: process.execPath, args: [path] } : { command: path, args: [] }
}
