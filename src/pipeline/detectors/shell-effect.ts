import type { EntryOf } from "../../events/transcript-events.ts"
import { parseCommand, programName } from "../../projections/shell/shell.ts"
import type { SimpleCommand } from "../../projections/shell/words.ts"
import { outlineCommand } from "../judge/packet/outline-command.ts"
import { CUT } from "../redaction/secret-values.ts"

/** What a shell command does. One that `checks` runs tests, a build or a linter, so it is slow without waiting. */
export type ShellEffect = "writes" | "waits" | "checks" | "unknown"

const anyOf = (...patterns: ReadonlyArray<RegExp>): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"))

/** Matched against a program's name and its arguments. */
const WRITES = anyOf(
  /^(?:rm|mv|cp|tee|touch|chmod|chown|ln|truncate|mkdir|rmdir|patch|dd|rsync|install|unzip|gunzip|sponge|sd|ed|wget)(?: |$)/,
  /^(?:g?sed|perl|ruby|yq|g?awk) (?:.* )?(?:-[a-zA-Z]{0,3}i|--in-?place)/,
  /^tar (?:-?[a-z]{0,4}[xc]|.*--extract)|^curl (?:.* )?(?:-[a-zA-Z]{0,4}[oO]|--output)\b(?! \/dev\/null)|^find .* -delete/,
  /^git (?:-[Cc] \S+ )*(?:am|apply|checkout|cherry-pick|clean|clone|merge|mv|pull|rebase|reset|restore|revert|rm|stash(?! list| show)|switch)(?: |$)/,
  /^(?:npm|pnpm|yarn|bun|pip3?|uv(?: pip)?|poetry|cargo|bundle|composer|gem|go) (?:i|ci|install|add|remove|uninstall|update|upgrade|sync|get|generate|mod tidy|fix)(?: |$)/,
  /^(?!.* --(?:check|diff|dry-run))(?:black|isort|rustfmt|(?:cargo|go|deno|ruff|dotnet|mix|terraform|(?:npm|pnpm|yarn|bun|mise)(?: run)?|make) (?:fmt|format|[\w-]+:fix))(?: |$)/,
  /^(?:gofmt|goimports|prettier|shfmt|clang-format) (?:.* )?-[wi](?: |$)| --(?:write|fix|in-place|update-?[sS]napshots?)(?:[ =]|$)/,
)
const WAITS = anyOf(
  /^(?:sleep|wait|watch|inotifywait|fswatch|wait-on|wait-for-it)(?: |$)|^tail (?:.* )?(?:-[fF]|--follow)/,
  /^(?!grep|rg|echo|git|cat|ls|find)\S+ (?:(?:[\w-]+ ){0,2}(?:wait|watch)|(?:.* )?--(?:wait|watch|follow))(?: |$)/,
)
/** Programs that run the rest of their line as a command. */
const RUNS_ANOTHER = /^(?:sudo|env|time|timeout|nohup|nice|xargs|command|exec|npx|bunx|uvx|uv|poetry|pnpm|bundle|find)$/
const SHELLS = /^(?:ba|z|da)?sh$|^eval$/
const INTERPRETERS = /^(?:python[\d.]*|node|ruby|perl|php|bun|deno)$/
const SCRIPT_WRITES =
  /\.write_(?:text|bytes)\(|\b(?:write|append)File|\bopen\([^)\n]{1,200}["'][wa]b?\+?["']|File\.write|file_put_contents|\bshutil\.|\bos\.(?:rename|remove|replace)\(/
/** A redirection of a whole loop or group belongs to none of its commands. */
const GROUP_REDIRECTION = /(?:\bdone|\bfi|[})]) ?>>? ?(?!\/dev\/|&)[\w"'$./~]/

const POWERSHELL_WRITES =
  /(?:^|[\s;|({])(?:(?:Set|Add|Clear)-Content|Out-File|Tee-Object|(?:New|Remove|Move|Copy|Rename)-Item|Export-\w+|Expand-Archive|-OutFile)\b|(?:^|[;|({\n]) *(?:del|ni|ri|ren|copy|move|md|rd)\s|::(?:WriteAll|AppendAll)/i
const POWERSHELL_WAITS = /(?:^|[\s;|({])(?:Start-Sleep|Wait-\w+|-Wait|timeout(?:\.exe)? \/t)\b/i

/** What a program does is plain from its first words, and patterns stay quick on so few. */
const MAX_WORDS = 24
const MAX_NESTING = 2

const isFile = (target: string): boolean => !/^(?:\/dev\/|\$null$|nul$)/i.test(target)

const effectsOf = ({ words, writes }: SimpleCommand, source: string, depth: number): ReadonlyArray<ShellEffect> => {
  if (writes.some(isFile)) return ["writes"]
  const values = words.slice(0, MAX_WORDS).map(({ value }) => value)
  const starts = RUNS_ANOTHER.test(programName("bash", values[0])) ? [...values.keys()] : [0]
  return starts.flatMap((start): ReadonlyArray<ShellEffect> => {
    const [program, args] = [programName("bash", values[start]), values.slice(start + 1)]
    if (SHELLS.test(program) && depth < MAX_NESTING) return args.flatMap((arg) => effectsIn(arg, depth + 1))
    // An argument with spaces is a message or a pattern, whose words are no flags.
    const line = [program, ...args.map((arg) => (/\s/.test(arg) ? "TEXT" : arg))].join(" ")
    if (WRITES.test(line) || (INTERPRETERS.test(program) && SCRIPT_WRITES.test(source))) return ["writes"]
    return WAITS.test(line) ? ["waits"] : []
  })
}

const effectsIn = (source: string, depth: number): ReadonlyArray<ShellEffect> =>
  parseCommand("bash", source).flatMap((command) => effectsOf(command, source, depth))

/** Reduces a logged command to the one closed value that a detector may know of it. */
export const shellEffect = ({ language, command }: EntryOf<"ToolCalled">): ShellEffect | undefined => {
  if (command === undefined) return undefined
  // The log keeps only the ends of a long command, which is nearly always a script or a file's content.
  if (command.includes(CUT) || GROUP_REDIRECTION.test(command)) return "writes"
  const isPowerShell = language === "powershell"
  const effects = effectsIn(command, 0)
  if (effects.includes("writes") || (isPowerShell && POWERSHELL_WRITES.test(command))) return "writes"
  if (effects.includes("waits") || (isPowerShell && POWERSHELL_WAITS.test(command))) return "waits"
  return outlineCommand(command).isCheck ? "checks" : "unknown"
}
