import { spawnSync } from "node:child_process"
import { stripVTControlCharacters } from "node:util"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { excerpt } from "../../redaction/excerpt.ts"
import { findClaude } from "./executable.ts"

const TIMEOUT_MS = 60_000

export class ClaudeMissing extends Schema.TaggedError<ClaudeMissing>()("ClaudeMissing", {}) {
  override get message(): string {
    return "There is no `claude` on PATH. Install Claude Code, or add its folder to PATH, and run this again."
  }
}

export class ClaudeFailed extends Schema.TaggedError<ClaudeFailed>()("ClaudeFailed", {
  command: Schema.String,
  detail: Schema.String,
}) {
  override get message(): string {
    return `\`claude ${this.command}\` failed: ${this.detail}`
  }
}

export type ClaudeError = ClaudeMissing | ClaudeFailed

/** Runs one of Claude Code's own commands, none of which calls a model, and gives what it printed. */
export const runClaude = Effect.fnUntraced(function* (
  ...args: ReadonlyArray<string>
): Effect.fn.Return<string, ClaudeError> {
  const claude = findClaude(process.env)
  if (!claude) return yield* new ClaudeMissing()
  const options = { encoding: "utf8", timeout: TIMEOUT_MS, windowsHide: true } as const
  const { status, error, stdout, stderr } = spawnSync(claude.command, [...claude.args, ...args], options)
  if (status === 0) return stdout
  const said = error?.message ?? (stderr.trim() || stdout.trim() || "it printed nothing")
  return yield* new ClaudeFailed({
    command: args.join(" "),
    detail: excerpt(stripVTControlCharacters(said), 600).replace(/\s+/g, " "),
  })
})

/** Runs a command that lists things, with `--json`. */
export const listFromClaude = <Item>(item: Schema.Codec<Item>, ...args: ReadonlyArray<string>) =>
  runClaude(...args, "--json").pipe(
    Effect.flatMap(Schema.decodeUnknownEffect(Schema.fromJsonString(Schema.Array(item)))),
    Effect.catchTag("SchemaError", () => {
      const detail = "its answer was not the expected JSON. Update Claude Code."
      return Effect.fail(new ClaudeFailed({ command: `${args.join(" ")} --json`, detail }))
    }),
  )
