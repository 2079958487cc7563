// Programs put their text in a user row inside an XML-like element. This tells such wrappers from pasted markup.

import { IMAGE } from "../../../events/json.ts"
import type { Sender } from "../../../events/transcript-events.ts"

/** What a wrapper holds. `context` is for the agent alone and asks for nothing; a `notice` reports on its own tasks. */
export type Wrapped = Sender | "notice" | "context"

/** Claude Code adds these to the text of a prompt, at any place in it. */
const INLINE_CONTEXT = ["system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics", "browser_instruction"]

const KNOWN: ReadonlyArray<readonly [Wrapped, RegExp]> = [
  ["channel", /^<channel source=/],
  ["agent", /^<(?:(?:teammate|agent|cross-session|coordinator)-message|fork-boilerplate)[\s>]/],
  ["scheduler", /^<(?:scheduled-task|wake|tick)[\s>]|^<<autonomous-loop/],
  ["notice", /^<(?:task-notification|bash-notification|mcp-(?:polling|resource)-update|[\w-]+-hook)[\s>]/],
  ["context", /^<(?:ide_\w+>|terminal name=|browser tabGroupId=)/],
  ["host", /^<(?:system[-_](?:instructions?|note|message)|remote-review|artifact-room-event)[\s>]/],
]
/** Claude Code's own marks around what the developer typed or pasted. */
const AROUND_TYPED_TEXT = /^(?:command-(?:name|message|args)|bash-input|pasted_content)$/
const HTML_NAMES: ReadonlySet<string> = new Set(
  `a article aside body button code details dialog div footer form h1 h2 h3 h4 head header html iframe img input label
   li link main meta nav ol option p pre script section select span style svg table tbody td template textarea th
   title tr ul video`.split(/\s+/),
)
const OPENING_TAG = /^<([A-Za-z][\w:.-]{0,60})(?=[\s/>])/
const EMPTY_ELEMENT = /^<[^<>]{1,1000}\/>/
/** More wrappers than any host stacks, and a bound on the work that a huge paste can cause. */
const MAX_WRAPPERS = 20

const withoutTag = (source: string, tag: string): string => {
  if (!source.includes(`<${tag}>`)) return source
  const [before = "", ...blocks] = source.split(`<${tag}>`)
  const close = `</${tag}>`
  const rests = blocks.map((block) => {
    const end = block.indexOf(close)
    return end < 0 ? `<${tag}>${block}` : block.slice(end + close.length)
  })
  return before + rests.join("")
}

export const knownWrapper = (text: string): Wrapped | undefined => KNOWN.find(([, opening]) => opening.test(text))?.[0]

interface Element {
  readonly name: string
  readonly text: string
  /** What is left of the block without it. */
  readonly rest: string
}

const firstElement = (block: string): Element | undefined => {
  const name = OPENING_TAG.exec(block)?.[1]
  if (name === undefined) return undefined
  const close = block.indexOf(`</${name}>`)
  const end = EMPTY_ELEMENT.exec(block)?.[0].length ?? (close < 0 ? undefined : close + `</${name}>`.length)
  return end === undefined ? undefined : { name, text: block.slice(0, end), rest: block.slice(end).trim() }
}

/** Whether a text is elements from end to end, with no words between them. */
const isAllElements = (text: string, room = MAX_WRAPPERS): boolean => {
  const element = room > 0 ? firstElement(text) : undefined
  return element ? isAllElements(element.rest, room - 1) : text === ""
}

const lastElement = (block: string): Element | undefined => {
  const name = /<\/([\w:.-]{1,61})>$/.exec(block.slice(-64))?.[1]
  const start = name === undefined ? -1 : block.lastIndexOf(`\n<${name}`)
  return name === undefined || start < 0
    ? undefined
    : { name, text: block.slice(start + 1), rest: block.slice(0, start).trim() }
}

export interface Unwrapped {
  /** The message with its wrappers, less the context that Claude Code adds inline. */
  readonly whole: string
  /** What stands outside every wrapper. */
  readonly words: string
  readonly wrappers: ReadonlyArray<{ readonly holds: Wrapped; readonly text: string }>
}

/** What a row says of its message: that a person typed it into Claude Code, or into an app that passed it on. */
export type Stamp = "typed" | "relayed" | "none"

/**
 * Splits a message's text blocks. Where a person sent it, one block is theirs whatever it looks like, less what an app
 * that relayed it put around their words. Otherwise markup stays theirs only if it is HTML, or has a plain name and their words beside it.
 */
export const unwrap = (blocks: ReadonlyArray<string>, stamp: Stamp): Unwrapped => {
  const wrappers: Array<Unwrapped["wrappers"][number]> = []
  const texts = blocks.map((block) => INLINE_CONTEXT.reduce(withoutTag, block).trim()).filter((block) => block !== "")
  const written = texts.filter((block) => block !== IMAGE)
  const typedBlock =
    stamp !== "none" ? (written.findLast((block) => firstElement(block)?.rest !== "") ?? written.at(-1)) : undefined

  const holdingOf = ({ name, text, rest }: Element, block: string): Wrapped | undefined => {
    const known = knownWrapper(text)
    const isWholeBlock = rest === ""
    const isTyped = block === typedBlock
    if (known) return !isTyped || isWholeBlock || known === "context" || known === "host" ? known : undefined
    if (isTyped && stamp === "typed") return undefined
    if (AROUND_TYPED_TEXT.test(name) || HTML_NAMES.has(name.toLowerCase())) return undefined
    return /[-_]/.test(name) || (!isTyped && isAllElements(rest)) ? "host" : undefined
  }

  const outsideWrappers = (block: string): string => {
    let left = block
    for (const elementOf of [firstElement, lastElement]) {
      for (let element = elementOf(left); element && wrappers.length < MAX_WRAPPERS; element = elementOf(left)) {
        const holds = holdingOf(element, block)
        if (!holds) break
        wrappers.push({ holds, text: element.text })
        left = element.rest
      }
    }
    return left
  }

  const words = texts.map(outsideWrappers).filter((block) => block !== "")
  return { whole: texts.join("\n"), words: words.join("\n"), wrappers }
}
