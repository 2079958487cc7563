import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"

export const tagOf = (event: unknown): string =>
  Predicate.hasProperty(event, "_tag") && Predicate.isString(event._tag) ? event._tag : ""

/** Decodes the events of one family at the log's edge. All others, unknown ones too, are passed over unchecked. */
export const selectEvents = <A>(
  family: Schema.Schema<A> & { readonly cases: object },
): ((events: ReadonlyArray<unknown>) => Array<A>) => {
  const isValid = Schema.is(family)
  const isMember = (event: unknown): event is A => Object.hasOwn(family.cases, tagOf(event)) && isValid(event)
  return (events) => events.filter(isMember)
}

export const tagsOf = <Event extends { readonly _tag: string }>(family: {
  readonly Type: Event
  readonly cases: object
}): ReadonlyArray<Event["_tag"]> => Object.keys(family.cases)
