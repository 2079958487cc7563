// Adds and removes `permissions.ask` entries by splicing the text, so that every other byte stays as it was.
import * as Result from "effect/Result"
import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser"
import type { Made } from "../../../events/fix-events.ts"
import { type Edit, type EditRefused, editedSince, lineEndingOf, refusal } from "./edit.ts"

interface Parsed {
  readonly root: Node
  readonly permissions: Node | undefined
  readonly ask: Node | undefined
}

/** Where a key is repeated, the last one counts. */
const valueAt = (object: Node | undefined, key: string): Node | undefined =>
  object?.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1]

const placeOf = (text: string, offset: number): string => {
  const lines = text.slice(0, offset).split(/\r\n?|\n/)
  return `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`
}

const faultOf = ({ error }: ParseError): string => {
  const code = printParseErrorCode(error)
  return code === "InvalidCommentToken"
    ? "a comment, which JSON does not allow"
    : code.replace(/\B[A-Z]/g, " $&").toLowerCase()
}

const parse = (file: string, text: string): Result.Result<Parsed, EditRefused> => {
  const broken = (offset: number, fault: string): Result.Result<never, EditRefused> =>
    refusal(`${file} is broken at ${placeOf(text, offset)}: ${fault}. It was left as it is. Mend it, then try again.`)
  const errors: Array<ParseError> = []
  // The parser recurses, so nesting without end overflows it.
  const root = Result.getOrUndefined(Result.try(() => parseTree(text, errors, { disallowComments: true })))
  if (errors[0]) return broken(errors[0].offset, faultOf(errors[0]))
  if (root?.type !== "object") return broken(root?.offset ?? 0, "it must hold one object of settings")
  const permissions = valueAt(root, "permissions")
  if (permissions && permissions.type !== "object") return broken(permissions.offset, '"permissions" must be an object')
  const ask = valueAt(permissions, "ask")
  if (ask && ask.type !== "array") return broken(ask.offset, '"ask" must be a list')
  return Result.succeed({ root, permissions, ask })
}

const endOf = ({ offset, length }: Node): number => offset + length
const splice = (text: string, from: number, to: number, put = ""): string => text.slice(0, from) + put + text.slice(to)

const indentAt = (text: string, offset: number): string => {
  const lineStart = Math.max(text.lastIndexOf("\n", offset), text.lastIndexOf("\r", offset)) + 1
  return /^[ \t]*/.exec(text.slice(lineStart, offset))?.[0] ?? ""
}

/** Appends `{ key: value }`'s member, or `[value]`'s, laid out as its neighbours are. */
const append = (text: string, container: Node, addition: object): { text: string; brokeLine: boolean } => {
  const eol = lineEndingOf(text)
  const unit = /[\r\n]([ \t]+)"/.exec(text)?.[1] ?? "  "
  const laidOut = (indent: string): string =>
    JSON.stringify(addition, null, "\t")
      .split("\n")
      .slice(1, -1)
      .map((line) => eol + indent + line.slice(1).replace(/^\t+/, (tabs) => unit.repeat(tabs.length)))
      .join("")
  const last = container.children?.at(-1)
  if (last) {
    const before = text.slice(0, last.offset)
    const gap = before.slice(before.trimEnd().length)
    const inline = (gap || (/"\s*[:,] /.test(text) ? " " : "")) + JSON.stringify(addition).slice(1, -1)
    const member = /[\r\n]/.test(gap) ? laidOut(indentAt(text, last.offset)) : inline
    return { text: splice(text, endOf(last), endOf(last), `,${member}`), brokeLine: false }
  }
  const [inside, indent] = [container.offset + 1, indentAt(text, container.offset)]
  const brokeLine = container.length === 2
  return { text: splice(text, inside, inside, laidOut(indent + unit) + (brokeLine ? eol + indent : "")), brokeLine }
}

/** Adds the entries that are not there yet. `before` is `undefined` where there is no file. */
export const withEntries = (file: string, before: string | undefined, entries: ReadonlyArray<string>): Edit => {
  const isBlank = (before ?? "").trim() === ""
  const text = isBlank ? `{}${lineEndingOf(before ?? "")}${before ?? ""}` : (before ?? "")
  return Result.map(parse(file, text), ({ root, permissions, ask }) => {
    const missing = entries.filter((entry) => !ask?.children?.some(({ value }) => value === entry))
    if (missing.length === 0) return { text: before, made: [] }
    const addition = ask ? missing : permissions ? { ask: missing } : { permissions: { ask: missing } }
    const added = append(text, ask ?? permissions ?? root, addition)
    const made: ReadonlyArray<Made | false> = [
      before === undefined && "file",
      isBlank && "object",
      !permissions && "permissions",
      !ask && "ask",
      added.brokeLine && "newline",
    ]
    return {
      text: added.text,
      made: made.filter((each) => each !== false),
      alreadyHad: entries.filter((entry) => !missing.includes(entry)),
    }
  })
}

const remove = (text: string, member: Node, brokeLine: boolean): string => {
  const { children = [], offset = 0, length = 0 } = member.parent ?? {}
  const [previous, next] = [children[children.indexOf(member) - 1], children[children.indexOf(member) + 1]]
  if (previous) return splice(text, endOf(previous), endOf(member))
  if (next) return splice(text, member.offset, next.offset)
  return splice(text, offset + 1, brokeLine ? offset + length - 1 : endOf(member))
}

/** Removes the entries, and whatever was made for them and is now empty. */
export const withoutEntries = (
  file: string,
  before: string | undefined,
  entries: ReadonlyArray<string>,
  made: ReadonlyArray<Made>,
): Edit =>
  Result.gen(function* () {
    let text = before?.trim() ? before : "{}"
    for (const entry of entries) {
      const member = (yield* parse(file, text)).ask?.children?.findLast(({ value }) => value === entry)
      if (!member) return yield* editedSince(file, entry)
      text = remove(text, member, made.includes("newline"))
    }
    for (const key of ["ask", "permissions"] as const) {
      const value = (yield* parse(file, text))[key]
      if (made.includes(key) && value?.parent && value.children?.length === 0)
        text = remove(text, value.parent, made.includes("newline"))
    }
    if (!made.includes("object") || text.trim() !== "{}") return { text, made: [] }
    return { text: made.includes("file") ? undefined : text.replace(/\{\}(?:\r\n|\n|\r)?/, ""), made: [] }
  })
