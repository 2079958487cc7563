import { stripVTControlCharacters } from "node:util"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Environment } from "../../../events/platform/environment.ts"
import { runProgram, type Spawner } from "../../../events/platform/programs.ts"
import { excerpt } from "../../redaction/excerpt.ts"
import { findClaude } from "./executable.ts"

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
): Effect.fn.Return<string, ClaudeError, Spawner> {
  const claude = findClaude((yield* Environment).variables)
  if (!claude) return yield* new ClaudeMissing()
  const failed = (said: string): ClaudeFailed =>
    new ClaudeFailed({
      command: args.join(" "),
      detail: excerpt(stripVTControlCharacters(said), 600)
        .replace(/[\s\p{Cc}]+/gu, " ")
        .trim(),
    })
  const { exitCode, stdout, stderr } = yield* runProgram(claude.command, [...claude.args, ...args], "1 minute").pipe(
    Effect.mapError(({ detail }) => failed(detail)),
  )
  return exitCode === 0 ? stdout : yield* failed(stderr.trim() || stdout.trim() || "it printed nothing")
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
