import { nodeEnvironment } from "../../events/platform/environment.ts"
import { isInSession } from "../hints/session.ts"
import { widthOf, wrap } from "./layout.ts"

export type Tone = "plain" | "bold" | "dim" | "accent" | "good" | "bad"

const ANSI: Readonly<Record<Tone, string>> = { plain: "", bold: "1", dim: "2", accent: "36", good: "32", bad: "31" }

interface ParagraphOptions {
  /** Starts the first line; later lines hang under its end. */
  readonly lead?: string
  readonly leadTone?: Tone
  readonly tone?: Tone | undefined
  readonly maxLines?: number
  readonly quoted?: boolean
}

/** Starts a paragraph with its name, in a column of names. */
export const field = (name: string): { readonly lead: string } => ({ lead: `  ${name.padEnd(9)}` })

/** Lays out terminal text. Everything given to `paragraph` is made inert first. */
export interface Page {
  readonly width: number
  readonly paint: (tone: Tone, text: string) => string
  readonly paragraph: (text: string, options?: ParagraphOptions) => ReadonlyArray<string>
}

export const makePage = (width: number, colour: boolean): Page => {
  const paint = (tone: Tone, text: string): string =>
    colour && ANSI[tone] && text.trim() ? `\u001b[${ANSI[tone]}m${text}\u001b[0m` : text
  return {
    width,
    paint,
    paragraph: (text, { lead = "", leadTone = "dim", tone = "plain", maxLines, quoted = false } = {}) => {
      const hang = " ".repeat(widthOf(lead) + (quoted ? 1 : 0))
      const lines = wrap(text, Math.max(10, width - hang.length - (quoted ? 1 : 0)), maxLines)
      const [open, close] = quoted ? ["“", "”"] : ["", ""]
      return lines.map((line, index) => {
        const end = index === lines.length - 1 ? close : ""
        return index === 0 ? paint(leadTone, lead) + paint(tone, open + line + end) : hang + paint(tone, line + end)
      })
    },
  }
}

/** What fits in Claude Code's own margins, in 80 columns. */
export const SESSION_WIDTH = 74

export const terminalPage = (stream: NodeJS.WriteStream = process.stdout): Page => {
  if (isInSession()) return makePage(SESSION_WIDTH, false)
  const { NO_COLOR, TERM } = nodeEnvironment.variables
  return makePage(Math.min(100, stream.columns || 80), stream.isTTY === true && !NO_COLOR && TERM !== "dumb")
}
