import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"

/** A mistake of the user's, or a state they must mend. The message gives the cause and the next step. */
export class Refusal extends Schema.TaggedError<Refusal>()("Refusal", { message: Schema.String }) {}

export const refuse = (message: string): Effect.Effect<never, Refusal> => Effect.fail(new Refusal({ message }))
