import { parse } from "node:path"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { type Fields, fields, text } from "../../../events/json.ts"
import type { Variables } from "../../../events/platform/environment.ts"
import { jsonFields } from "../../../events/platform/files.ts"
import { privateFile } from "../../../events/platform/private-file.ts"
import { type ProgramFailed, startChild } from "../../../events/platform/programs.ts"
import { type Connection, ModelFailed, otherModel } from "../../model/model.ts"
import { isDearer, mayStandIn, thinkingOff } from "../../model/model-names.ts"
import { otherDestination } from "../settings/route.ts"
import { findClaude } from "./executable.ts"
import { argumentsFor, environmentFor, type Purpose, settingsFor } from "./launch.ts"

/** A running `claude -p` that has been sent no prompt yet. */
export interface Client {
  /** The model that it will ask. */
  readonly model: string
  /** Its variables, with those from every settings file. */
  readonly env: Variables
  /** Asks the client about itself, which calls no model. */
  readonly control: (request: Fields) => Effect.Effect<Fields, ModelFailed>
  readonly send: (prompt: string) => Effect.Effect<void>
  /** Fails if the client has ended. */
  readonly next: Effect.Effect<Fields, ModelFailed>
}

const notSent = (detail: string): ModelFailed => new ModelFailed({ why: "setup", detail, tokens: 0 })

const textsIn = (record: unknown): Variables =>
  Object.fromEntries(Object.entries(fields(record)).map(([name, value]) => [name, String(value)]))

/** Managed settings outrank the judge's own, and so may lift the cap that a reservation rests on. */
const capIn = (env: Variables): number =>
  Number(jsonFields(env.CLAUDE_CODE_EXTRA_BODY).max_tokens ?? env.CLAUDE_CODE_MAX_OUTPUT_TOKENS)

const startClient = Effect.fnUntraced(function* (
  connection: Connection,
  purpose: Purpose,
  needsNamedFile: boolean,
): Effect.fn.Return<Client, ModelFailed | ProgramFailed, Scope.Scope> {
  const claude = findClaude(connection.env)
  if (!claude) return yield* notSent("`claude` is not on PATH")
  const { maxTokens } = purpose
  const settingsFile = yield* privateFile(JSON.stringify(settingsFor(connection, maxTokens)), needsNamedFile)
  const launchEnv = environmentFor(connection, maxTokens)
  const child = yield* startChild(
    claude.command,
    [...claude.args, ...argumentsFor(connection, purpose, settingsFile.path)],
    // The client reads settings from its folder, and the root has none.
    { cwd: parse(process.execPath).root, env: launchEnv },
  )

  let lastLine = ""
  const next = Effect.gen(function* () {
    const line = yield* child.nextLine
    if (line === undefined) {
      const said = (yield* child.stderr).trim() || lastLine || "it printed nothing"
      return yield* new ModelFailed({ why: "setup", detail: `\`claude -p\` gave no result: ${said}` })
    }
    const message = jsonFields(line)
    // Its other messages are never quoted, since one of them holds the settings and their credentials.
    if (!line.startsWith("{")) lastLine = line.trim() || lastLine
    return message
  })
  const control = Effect.fnUntraced(function* (request: Fields) {
    yield* child.writeLine(JSON.stringify({ type: "control_request", request_id: request.subtype, request }))
    for (;;) {
      const response = fields((yield* Effect.mapError(next, ({ detail }) => notSent(detail))).response)
      if (response.request_id !== request.subtype) continue
      if (response.subtype === "success") return fields(response.response)
      return yield* notSent(`\`claude -p\` refused ${request.subtype}: ${response.error}`)
    }
  })

  const { applied, effective } = yield* control({ subtype: "get_settings" })
  // The client keeps what it read at its start.
  yield* settingsFile.remove
  const env = { ...launchEnv, ...textsIn(fields(effective).env) }
  // A policy can also come from the registry or a device profile, which only the client reads.
  const elsewhere = otherDestination({ ...launchEnv, ...textsIn(connection.clientSettings?.env) }, env)
  if (elsewhere)
    return yield* notSent(`Claude Code's settings would send this to ${elsewhere}, which did not serve these sessions`)
  const sentName = text(fields(applied).model) ?? "a model that it does not name"
  // `modelOverrides` gives a provider's own name for a model.
  const renamed = Object.entries(fields(fields(effective).modelOverrides)).find(([, name]) => name === sentName)
  const model = renamed?.[0] ?? sentName
  const isAllowed = sentName === connection.name || mayStandIn(connection.name, model, env)
  if (!isAllowed || isDearer(connection.name, sentName)) return yield* otherModel(connection.name, sentName, 0)
  if (!(capIn(env) <= maxTokens))
    return yield* notSent(`managed settings allow ${capIn(env)} tokens of output, and a call reserves ${maxTokens}`)

  const thinking = thinkingOff(connection.name, model)
  if (thinking)
    yield* control({
      subtype: "apply_flag_settings",
      settings: { env: settingsFor(connection, maxTokens, thinking).env },
    })

  const send = (content: string) =>
    child.writeLine(JSON.stringify({ type: "user", message: { role: "user", content } }))
  return { model, env, control, send, next }
})

/** Starts the user's Claude Code, and checks with it what it would run before it is given anything to send. */
export const openClient = (connection: Connection, purpose: Purpose): Effect.Effect<Client, ModelFailed, Scope.Scope> =>
  startClient(connection, purpose, false).pipe(
    Effect.catchIf(
      // Older clients, such as 2.1.250, resolve the path before they open it, and so miss a file that has no name.
      ({ detail }) => detail.includes("Settings file not found"),
      () => startClient(connection, purpose, true),
    ),
    Effect.catchTag("ProgramFailed", ({ detail }) => Effect.fail(notSent(detail))),
  )
