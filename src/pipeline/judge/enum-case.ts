import { type Fields, fields, list } from "../../events/json.ts"

const withAlternatives = (schema: Fields): ReadonlyArray<Fields> => [
  schema,
  ...list(schema.anyOf).map(fields).flatMap(withAlternatives),
]

/** Spells each enum value as the JSON schema does. Structured output does not promise their letter case. */
export const withEnumCase = (value: unknown, schema: Fields): unknown => {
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
