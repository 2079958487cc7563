// A made-up history with one problem that the free checks find: in each session, the agent tries the same missing command.
import { randomUUID } from "node:crypto"
import { mkdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"

export const SESSIONS = 4
const HOUR = 3_600_000

const prompt = (content) => ({ type: "user", message: { role: "user", content } })

const reply = (block) => ({
  type: "assistant",
  message: {
    id: `msg_${randomUUID()}`,
    role: "assistant",
    model: "claude-haiku-4-5",
    content: [block],
    usage: { input_tokens: 900, output_tokens: 40 },
  },
})

const shell = (command, content, isError) => {
  const id = `toolu_${randomUUID()}`
  return [
    reply({ type: "tool_use", id, name: "Bash", input: { command } }),
    prompt([{ type: "tool_result", tool_use_id: id, content, is_error: isError }]),
  ]
}

const conversation = (number) => [
  prompt(`Check that order ${number} adds up.`),
  ...shell("python totals.py", "Exit code 127\n/bin/bash: line 1: python: command not found", true),
  ...shell("python3 totals.py", "The totals agree.", false),
  reply({ type: "text", text: "The totals agree." }),
]

export const writeSampleHistory = (configFolder) => {
  const folder = join(configFolder, "projects", "-home-dev-shop")
  mkdirSync(folder, { recursive: true })
  for (let number = 1; number <= SESSIONS; number++) {
    const sessionId = randomUUID()
    const start = Date.now() - number * 24 * HOUR
    const rows = conversation(number).map((row) => ({ ...row, uuid: randomUUID() }))
    const lines = rows.map((row, index) => {
      const timestamp = new Date(start + index * 5000).toISOString()
      const parentUuid = rows[index - 1]?.uuid ?? null
      return `${JSON.stringify({ ...row, parentUuid, sessionId, timestamp, cwd: "/home/dev/shop" })}\n`
    })
    writeFileSync(join(folder, `${sessionId}.jsonl`), lines.join(""))
  }
}
