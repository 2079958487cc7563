import * as Schema from "effect/Schema"
import { digest } from "../../events/ids.ts"
import type { ModelRequest } from "../model/model.ts"

/** Raise it with any change to a prompt, a schema or the packet: `explain` then knows why an old hash differs. */
export const PROMPTS_VERSION = 2

/** Structured output needs every object closed. */
export const jsonSchemaOf = (answer: Schema.Top): ModelRequest["schema"] =>
  Schema.toJsonSchemaDocument(answer, { onExcessProperty: "error" }).schema

export const makeRequest = (content: Omit<ModelRequest, "hash">): ModelRequest => ({
  hash: digest(JSON.stringify([content.system, content.prompt, content.schema]), 20),
  ...content,
})

export { type ModelRequest, wholeText } from "../model/model.ts"
