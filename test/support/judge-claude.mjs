// Stands in for `claude -p --verbose --output-format json`: it asks the mock API once, and prints what Claude Code
// 2.1.358 prints for that reply. The end-to-end tests put the same faults through the real one.
import { text } from "node:stream/consumers"

const args = process.argv.slice(2)
const option = (name) => args[args.indexOf(name) + 1]

const finish = (result, { content = [], usage = {} } = {}) => {
  const modelUsage = {
    haiku: {
      inputTokens: usage.input_tokens,
      outputTokens: usage.output_tokens,
      cacheReadInputTokens: usage.cache_read_input_tokens,
      cacheCreationInputTokens: usage.cache_creation_input_tokens,
    },
  }
  const last = { type: "result", subtype: "success", is_error: true, usage, modelUsage, ...result }
  console.log(JSON.stringify([{ type: "system" }, { type: "assistant", message: { content } }, last]))
  process.exitCode = last.is_error ? 1 : 0
}
const apiError = (result, fields, message) => finish({ terminal_reason: "api_error", result, ...fields }, message)

const ask = async () => {
  const schema = JSON.parse(option("--json-schema"))
  const response = await fetch(`${process.env.ANTHROPIC_BASE_URL}/v1/messages`, {
    method: "POST",
    body: JSON.stringify({
      model: option("--model"),
      system: option("--system-prompt"),
      messages: [{ role: "user", content: await text(process.stdin) }],
      tools: [{ name: "StructuredOutput", input_schema: schema }],
      launch: { args, env: process.env, cwd: process.cwd(), pid: process.pid },
    }),
  })
  const message = await response.json()
  if (!response.ok)
    return apiError(`API Error: ${response.status} ${message.error.message}`, { api_error_status: response.status })
  const { stop_reason, content } = message
  if (stop_reason === "refusal") return apiError("API Error: Haiku can't help with this.", { stop_reason }, message)
  if (stop_reason === "max_tokens")
    return apiError("API Error: Claude's response exceeded the 8000 output token maximum.", {}, message)
  const answer = content.find(({ type }) => type === "tool_use")?.input
  if (!answer) return finish({ errors: ["Reached maximum number of turns (1)"], stop_reason }, message)
  if (schema.required.every((key) => key in answer))
    return finish({ is_error: false, structured_output: answer, stop_reason }, message)
  finish({ errors: ["Failed to provide valid structured output after 1 attempts"], usage: {}, stop_reason }, message)
}

if (process.env.STAND_IN_LOGGED_OUT) apiError("Not logged in · Please run /login", { api_error: "no_credential" })
else await ask()
