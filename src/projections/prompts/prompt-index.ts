// How the messages that the developer typed in one project are stored, and how newly logged ones are added.
import * as Schema from "effect/Schema"
import { ThreadId, turnKey } from "../../events/ids.ts"
import { selectEvents } from "../../events/select-events.ts"
import { Entry, type EntryOf } from "../../events/transcript-events.ts"
import type { ThreadIndexer } from "../sessions/thread-index.ts"
import { ownWordsIn } from "./own-words.ts"
import { HOLE } from "./sentence.ts"
import { rulesStatedIn } from "./stated-rules.ts"

export const Prompt = Schema.Struct({
  uuid: Schema.String,
  block: Schema.Int,
  turn: Schema.Int,
  at: Schema.Int,
  /** What the developer wrote themselves. It is empty for a command, and for a request that Apply drafted. */
  words: Schema.String,
  /** Nothing of the message was pasted, cut or redacted. */
  isWhole: Schema.Boolean,
  command: Schema.optional(Schema.String),
  /** A fork took it over from another session. */
  isCopy: Schema.Boolean,
})
export type Prompt = typeof Prompt.Type

const PromptIndex = Schema.Struct({
  threads: Schema.Array(Schema.Struct({ thread: ThreadId, prompts: Schema.Array(Prompt) })),
})
export type PromptIndex = typeof PromptIndex.Type

type Message = EntryOf<"DeveloperSpoke">

const messagesIn = selectEvents(Schema.Union([Entry.cases.DeveloperSpoke]).pipe(Schema.toTaggedUnion("_tag")))

const promptOf = ({ uuid, block, turn, at, textSummary, devCommand, markers, origin }: Message): Prompt => {
  const words = devCommand === undefined && markers === undefined ? ownWordsIn(textSummary) : ""
  const isWhole = words === textSummary.trim() && !HOLE.test(words)
  return { uuid, block, turn, at, words, isWhole, command: devCommand, isCopy: origin !== undefined }
}

const indexerOf = (keep: (message: Message) => Prompt): ThreadIndexer<PromptIndex, Message> => ({
  empty: { threads: [] },
  isIndex: Schema.is(PromptIndex),
  itemsIn: (commit) => messagesIn(commit.eventsIncluding("DeveloperSpoke")).filter(({ sidechain }) => !sidechain),
  extend: (index, threads) => {
    const prompts = new Map(index.threads.map(({ thread, prompts }) => [thread, prompts]))
    return {
      add: (thread, messages) => {
        // A message that is read again takes the place of its earlier reading.
        const all = [...(prompts.get(thread) ?? []), ...messages.map(keep)]
        prompts.set(thread, [...new Map(all.map((prompt) => [turnKey(prompt), prompt])).values()])
      },
      finish: () => ({ threads: threads.map((thread) => ({ thread, prompts: prompts.get(thread) ?? [] })) }),
    }
  },
})

export const PROMPTS = indexerOf(promptOf)

/** Each prompt's `words` are only the rules in it, so that the judge never holds all that was typed in a project. */
export const RULE_PROMPTS = indexerOf((message) => {
  const prompt = promptOf(message)
  const rules = rulesStatedIn(prompt.words).map(({ text }) => text)
  return { ...prompt, words: rules.join("\n"), isWhole: false }
})
