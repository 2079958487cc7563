import type * as Marked from "marked"
import { once } from "../../../projections/memo.ts"

/** The lexer recurses into quotes and lists, so nesting without end would overflow it. */
const MAX_DEPTH = 12

// Setting `marked` up takes milliseconds, which most commands can spare. The bundler defers a module that is required.
const lexerClass = once(() => {
  const { Lexer, Tokenizer }: typeof Marked = require("marked")

  /** Matching emphasis is the slowest part of the lexer, and changes neither a rule nor an import. */
  class WithoutEmphasis extends Tokenizer {
    override emStrong(): undefined {
      return undefined
    }
  }

  return class extends Lexer {
    #depth = 0

    constructor() {
      super({ gfm: false, tokenizer: new WithoutEmphasis() })
    }

    override blockTokens<Tokens extends Array<Marked.Token>>(
      source: string,
      tokens: Tokens,
      isClipped?: boolean,
    ): Tokens {
      this.#depth += 1
      if (this.#depth <= MAX_DEPTH) super.blockTokens(source, tokens, isClipped)
      this.#depth -= 1
      return tokens
    }
  }
})

export const newLexer = (): Marked.Lexer => new (lexerClass())()
