// Reads what Claude Code's settings and instruction files hold, so that views know it from the log alone.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs"
import { homedir } from "node:os"
import { dirname, isAbsolute, join } from "node:path"
import * as Predicate from "effect/Predicate"
import type { AgentFileRead, FixEvent } from "../../events/fix-events.ts"
import { type AgentFile, type Setup, STOP_HOOK } from "../../projections/fixes/setup.ts"
import { STOP_HOOK_MARK } from "../../projections/fixes/stop-hook.ts"
import { excerpt } from "../redaction/excerpt.ts"
import { redact } from "../redaction/redact.ts"
import { fields } from "../transcripts/json.ts"

export const MAX_FILE_BYTES = 2_000_000
const MAX_FILES = 80
const MAX_LINE = 400
/** Of each file, in the log. */
const MAX_KEPT_BYTES = 100_000

type Held = Pick<AgentFileRead, "guards" | "rules" | "hasStopHook">

/** What cannot be read or parsed holds nothing, for Claude Code as for us. */
const attempt = <A>(read: () => A): A | undefined => {
  try {
    return read()
  } catch {
    return undefined
  }
}

const textAt = (path: string): string | undefined =>
  attempt(() => {
    const stats = statSync(path, { throwIfNoEntry: false })
    return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? new TextDecoder().decode(readFileSync(path)) : undefined
  })

const kept = (lines: ReadonlyArray<string>): ReadonlyArray<string> => {
  const texts = new Set<string>()
  let bytes = 0
  for (const line of lines) {
    const text = excerpt(line, MAX_LINE)
    bytes += Buffer.byteLength(JSON.stringify(text))
    if (bytes > MAX_KEPT_BYTES) break
    texts.add(text)
  }
  return [...texts]
}

const heldInSettings = (text: string): Held => {
  const settings = fields(attempt(() => JSON.parse(text)))
  const entries = ["ask", "deny"].flatMap((list) => fields(settings.permissions)[list])
  return {
    guards: kept(entries.filter(Predicate.isString).filter((entry) => /^(?:Bash|PowerShell|Edit)\b/.test(entry))),
    rules: [],
    hasStopHook: attempt(() => JSON.stringify(fields(settings.hooks).Stop).includes(STOP_HOOK_MARK)) ?? false,
  }
}

/** The lines that tell the agent something: no front matter, comment, code block or heading. */
const proseOf = (text: string): ReadonlyArray<string> => {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim())
  const prose: Array<string> = []
  let closer: string | undefined
  for (const line of lines.slice(lines[0] === "---" ? lines.indexOf("---", 1) + 1 : 0)) {
    if (closer !== undefined) closer = line.includes(closer) ? undefined : closer
    else if (/^(?:```|~~~)/.test(line)) closer = line.slice(0, 3)
    else if (line.startsWith("<!--")) closer = line.includes("-->") ? undefined : "-->"
    else if (!/^#+ /.test(line) && /\p{L}/u.test(line)) prose.push(line.replace(/^(?:[-*+>]|\d+[.)])\s+/, ""))
  }
  return prose
}

/** `folder` is a project's `.claude`, or the user's own. */
const readFolder = (folder: string, beside: ReadonlyArray<string>): ReadonlyMap<string, Held> => {
  const held = new Map<string, Held>()
  for (const path of [join(folder, "settings.local.json"), join(folder, "settings.json")]) {
    const text = textAt(path)
    if (text !== undefined) held.set(path, heldInSettings(text))
  }
  const rules = attempt(() => readdirSync(join(folder, "rules"), { recursive: true, encoding: "utf8" })) ?? []
  const oursFirst = (a: string, b: string): number =>
    Number(b.startsWith("vibesenpai")) - Number(a.startsWith("vibesenpai"))
  const ruleFiles = rules
    .filter((name) => name.endsWith(".md"))
    .sort()
    .sort(oursFirst)
  const paths = new Set([...beside, join(folder, "CLAUDE.md"), ...ruleFiles.map((name) => join(folder, "rules", name))])
  for (const path of paths) {
    const text = held.size < MAX_FILES ? textAt(path) : undefined
    if (text === undefined) continue
    // Whole, since a line of a private key does not look like a secret by itself.
    const prose = proseOf(redact(text))
    held.set(path, { guards: [], rules: kept(prose), hasStopHook: false })
    // `@AGENTS.md` loads that file too. The loop reaches what is added here.
    for (const [, imported = ""] of prose.join("\n").matchAll(/(?<!\S)@([\w./-]{1,200}\.md)\b/g))
      paths.add(join(dirname(path), imported))
  }
  return held
}

const isSame = (known: AgentFile | undefined, { guards, rules, hasStopHook }: Held): boolean =>
  (guards.length + rules.length === 0 || known?.home === homedir()) &&
  JSON.stringify([known?.guards ?? [], known?.rules ?? []].map((timed) => timed.map(([text]) => text))) ===
    JSON.stringify([hasStopHook ? [...guards, STOP_HOOK] : guards, rules])

const changesTo = (setup: Setup, project: string, held: ReadonlyMap<string, Held>): ReadonlyArray<FixEvent> => {
  const known = setup.files.get(project) ?? new Map<string, AgentFile>()
  const gone = [...known.values()].filter(
    ({ path, guards, rules }) => !held.has(path) && guards.length + rules.length > 0,
  )
  return [
    ...gone.map(({ path }): FixEvent => ({ _tag: "AgentFileRemoved", project, path })),
    ...[...held]
      .filter(([path, now]) => !isSame(known.get(path), now))
      .map(([path, now]): FixEvent => ({ _tag: "AgentFileRead", project, path, ...now, home: homedir() })),
  ]
}

/** How a project's files differ from what the log knows. A project that is not on this disk just now says nothing. */
export const projectFileChanges = (setup: Setup, project: string): ReadonlyArray<FixEvent> => {
  if (!isAbsolute(project) || !existsSync(project)) return []
  const beside = ["CLAUDE.md", "CLAUDE.local.md"].map((name) => join(project, name))
  return changesTo(setup, project, readFolder(join(project, ".claude"), beside))
}

export const userFileChanges = (setup: Setup, configFolder: string): ReadonlyArray<FixEvent> => {
  // Claude Code reads local settings from projects only.
  const held = [...readFolder(configFolder, [])].filter(([path]) => !path.endsWith("settings.local.json"))
  return changesTo(setup, "", new Map(held))
}
