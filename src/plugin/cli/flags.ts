import * as Argument from "effect/cli/Argument"
import * as Flag from "effect/cli/Flag"

export const switchFlag = (name: string, description: string): Flag.Flag<boolean> =>
  Flag.Boolean(name).pipe(Flag.withDescription(description), Flag.withoutNegation, Flag.withDefault(false))

export const textFlag = (name: string, metavar: string, description: string): Flag.Flag<string | undefined> =>
  Flag.String(name).pipe(Flag.withDescription(description), Flag.withMetavar(metavar), Flag.withDefault(undefined))

export const jsonFlag = switchFlag("json", "Print JSON, and nothing else, on stdout")

export const idArgument = Argument.String("ID").pipe(Argument.withDescription("An id, or its first characters"))
