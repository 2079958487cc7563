import * as Schema from "effect/Schema"
import { digest } from "../../events/ids.ts"

/** Raise it with any change to a prompt, a schema or the packet: `explain` then knows why an old hash differs. */
export const PROMPTS_VERSION = 2

export interface ModelRequest {
  readonly hash: string
  readonly system: string
  readonly prompt: string
  readonly schema: Readonly<Record<string, unknown>>
}

/** Structured output needs every object closed. */
export const jsonSchemaOf = (answer: Schema.Top): ModelRequest["schema"] =>
  Schema.toJsonSchemaDocument(answer, { onExcessProperty: "error" }).schema

export const makeRequest = (content: Omit<ModelRequest, "hash">): ModelRequest => ({
  hash: digest(JSON.stringify([content.system, content.prompt, content.schema]), 20),
  ...content,
})

export const wholeText = ({ system, prompt, schema }: ModelRequest): string => system + prompt + JSON.stringify(schema)
