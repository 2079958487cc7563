import { forEachChild, parse, type SyntaxNode } from "unbash"

export interface ShellWord {
  /** As typed, quotes and all. */
  readonly text: string
  /** As the program receives it. */
  readonly value: string
}

export interface SimpleCommand {
  /** The program and its arguments. */
  readonly words: readonly [ShellWord, ...Array<ShellWord>]
  /** The names of the variables set before it. */
  readonly variables: ReadonlyArray<string>
  /** Files that it redirects output into. */
  readonly writes: ReadonlyArray<string>
}

const WRITES = new Set([">", ">>", "&>", "&>>", ">|"])
/** Far deeper than anyone nests a command, and far short of where the stack would overflow. */
const MAX_DEPTH = 300

/** Every simple command in a command line: each part of a chain or pipe, and those inside substitutions and loops. */
export const simpleCommands = (source: string): ReadonlyArray<SimpleCommand> => {
  const commands: Array<SimpleCommand> = []
  const visit = (node: SyntaxNode, depth: number): void => {
    if (node.type === "Command" && node.name) {
      const args = node.args.map((arg) => ({ text: arg.text, value: arg.type === "Word" ? arg.value : arg.text }))
      commands.push({
        words: [{ text: node.name.text, value: node.name.value }, ...args],
        variables: node.prefix.flatMap((item) => (item.type === "Assignment" ? item.name : [])),
        writes: node.redirects.flatMap((redirect) =>
          redirect.type === "Redirect" && WRITES.has(redirect.operator) ? (redirect.target?.value ?? []) : [],
        ),
      })
    }
    if (depth < MAX_DEPTH) forEachChild(node, (child) => visit(child, depth + 1))
  }
  visit(parse(source), 0)
  return commands
}

/** A word as it must be typed for a shell to leave it alone. */
export const shellQuoted = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`
