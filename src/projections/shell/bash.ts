import { forEachChild, parse, type SyntaxNode } from "unbash"
import type { SimpleCommand } from "./words.ts"

const WRITES = new Set([">", ">>", "&>", "&>>", ">|"])
/** Far deeper than anyone nests a command, and far short of where the stack would overflow. */
const MAX_DEPTH = 300

export const bashCommands = (source: string): ReadonlyArray<SimpleCommand> => {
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
