import { type Fields, fields, text } from "../../../events/json.ts"

/** `claude -p`, the Agent SDKs, Claude Code as an MCP server, and the GitHub action. Editors and apps name themselves. */
const PROGRAM_ENTRYPOINT = /^(?:sdk-|mcp$|claude-code-github-action$)/

/** Who ran the session when a row was written, where the row says. A host built on the SDK can mark a person's message. */
export const driverOf = (row: Fields): "person" | "program" | undefined => {
  if (row.type !== "user") return undefined
  if (fields(row.origin).kind === "human" || row.promptSource === "typed") return "person"
  const entrypoint = text(row.entrypoint)
  if (entrypoint) return PROGRAM_ENTRYPOINT.test(entrypoint) ? "program" : "person"
  return row.promptSource === "sdk" ? "program" : undefined
}
