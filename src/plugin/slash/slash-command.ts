import * as Schema from "effect/Schema"
import { SLASH_NAMES } from "../hints/slash-names.ts"

export const SlashCommand = Schema.Struct({
  name: Schema.Literals(SLASH_NAMES),
  /** What was typed after the name, trimmed. */
  args: Schema.String,
  cwd: Schema.String,
  /** Work that is begun after this time may end too late for its answer to be shown. */
  deadline: Schema.Number,
})
export type SlashCommand = typeof SlashCommand.Type

export const isJudgeOff = ({ name, args }: SlashCommand): boolean => name === "judge" && args.toLowerCase() === "off"
