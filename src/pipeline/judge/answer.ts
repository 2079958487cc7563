import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import { type Fields, fields, list } from "../../events/json.ts"

const withAlternatives = (schema: Fields): ReadonlyArray<Fields> => [
  schema,
  ...list(schema.anyOf).map(fields).flatMap(withAlternatives),
]

/** Spells each enum value as the JSON schema does. Structured output does not promise their letter case. */
const withEnumCase = (value: unknown, schema: Fields): unknown => {
  const schemas = withAlternatives(schema)
  if (typeof value === "string") {
    const allowed = schemas.flatMap((one) => list(one.enum))
    return allowed.find((spelt) => String(spelt).toLowerCase() === value.toLowerCase()) ?? value
  }
  if (Array.isArray(value)) return value.map((item) => withEnumCase(item, { anyOf: schemas.map(({ items }) => items) }))
  if (typeof value !== "object" || value === null) return value
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [
      key,
      withEnumCase(field, { anyOf: schemas.map(({ properties }) => fields(properties)[key]) }),
    ]),
  )
}

const parseJson = Schema.decodeUnknownResult(Schema.fromJsonString(Schema.Unknown))

/** The form of a stage's answer: as the model is told it, and as it is checked. */
export interface AnswerForm<A> {
  readonly schema: Fields
  /** Fails with what is wrong with the text. */
  readonly decode: (text: string) => Result.Result<A, string>
}

export const answerForm = <A>(answer: Schema.Codec<A, unknown>): AnswerForm<A> => {
  // Structured output needs every object closed.
  const schema = fields(Schema.toJsonSchemaDocument(answer, { onExcessProperty: "error" }).schema)
  return {
    schema,
    // Models that are not held to a schema like to fence their JSON.
    decode: (text) =>
      parseJson(text.trim().replace(/^```(?:json)?|```$/gi, "")).pipe(
        Result.flatMap((json) => Schema.decodeUnknownResult(answer)(withEnumCase(json, schema))),
        Result.mapError((error) => error.message),
      ),
  }
}
