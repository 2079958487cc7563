import * as Predicate from "effect/Predicate"
import { digest } from "../../events/digest.ts"
import { type Fields, text } from "./json.ts"

export const MAX_LINE_BYTES = 64 * 1024 * 1024

const OPEN_BRACE = 123
const PROGRESS_ROW = /^\{[^{[]*"type":"progress"/
const PROGRESS: Fields = { type: "progress" }
// A bare quote cannot occur inside a JSON string, so these match structure only.
const RESULT_PAYLOAD = Buffer.from(',"toolUseResult":{')
const ROW_START = Buffer.from('{"parentUuid":')
const ROW_END = /,"(?:uuid|timestamp|sourceToolAssistantUUID|gitBranch|slug)":"[^"]*"\}\r?$/
const WORTH_SKIPPING_BYTES = 1500

const parse = (json: string): Fields | undefined => {
  try {
    const row: unknown = JSON.parse(json)
    return Predicate.isObject(row) ? row : undefined
  } catch {
    return undefined
  }
}

/** Whether the rest of a line can go unparsed: it ends as a row does, and no second row was written into it. */
const endsWhole = (line: Buffer, from: number): boolean =>
  ROW_END.test(line.toString("latin1", Math.max(from, line.length - 160))) && !line.includes(ROW_START, from)

/** Half of a history is progress rows and second copies of tool output. Nothing uses them, so they go unparsed. */
const parseUsedPart = (line: Buffer): Fields | undefined => {
  if (PROGRESS_ROW.test(line.toString("latin1", 0, 450))) return endsWhole(line, 1) ? PROGRESS : undefined
  const payload = line.length > WORTH_SKIPPING_BYTES ? line.lastIndexOf(RESULT_PAYLOAD) : -1
  if (payload < 0 || !endsWhole(line, payload)) return undefined
  const payloadStart = payload + RESULT_PAYLOAD.length
  if (/^"(?:questions|answers)"/.test(line.toString("latin1", payloadStart, payloadStart + 11))) return undefined
  const json = line.toString("utf8", 0, payload)
  const row = json.includes('"is_error":true') ? undefined : parse(`${json}}`)
  return row?.type === "user" && row.uuid && row.timestamp ? row : undefined
}

/** A crash can leave NUL bytes around a row, and an editor a byte order mark before it. */
const parseWhole = (line: Buffer): Fields | "blank" | undefined => {
  let [start, end] = [0, line.length]
  while (start < end && line[start] === 0) start += 1
  while (start < end && line[end - 1] === 0) end -= 1
  const json = line.toString("utf8", start, end).trim()
  return json === "" && start === 0 ? "blank" : parse(json)
}

/** `undefined` for a line that is not one JSON object. */
export const parseRow = (line: Buffer, extent: "used" | "whole"): Fields | "blank" | undefined =>
  (extent === "used" && line[0] === OPEN_BRACE ? parseUsedPart(line) : undefined) ?? parseWhole(line)

/** An identifier from a row. One that is not shaped like an id could be any text, and is hashed. */
export const identifier = (value: unknown): string | undefined => {
  const id = text(value)
  return !id || /^[\w.:<>@/[\]-]{1,120}$/.test(id) ? id || undefined : digest(id)
}

/** Rows with no uuid get one from their content, so that copies agree. */
export const rowUuid = (row: Fields): string =>
  identifier(row.uuid) ?? `row-${digest(JSON.stringify([row.timestamp, row.content, row.message, row.attachment]))}`

export const rowTime = (row: Fields): number => Math.max(0, Date.parse(text(row.timestamp) ?? "") || 0)
