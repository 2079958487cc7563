import type { CliError } from "effect/cli/CliError"
import type { Presenter } from "effect/cli/CliOutput"
import type { FlagDoc, HelpDoc } from "effect/cli/HelpDoc"
import * as Option from "effect/Option"
import { hint } from "../hints/hint.ts"
import { type Page, terminalPage } from "../terminal/page.ts"
import { write } from "./output.ts"

type Row = readonly [name: string, description: string]

const flagsOf = (doc: HelpDoc): ReadonlyArray<FlagDoc> => [
  ...doc.flags,
  ...(doc.inheritedFlags ?? []),
  ...(doc.globalFlags ?? []),
]

const subcommandsOf = (doc: HelpDoc) => (doc.subcommands ?? []).flatMap(({ commands }) => commands)

const described = (item: Pick<FlagDoc, "description">): string => Option.getOrElse(item.description, () => "")

const flagRow = (flag: FlagDoc): Row => {
  const names = [`--${flag.name}`, ...flag.aliases].join(", ")
  return [flag.type === "boolean" ? names : `${names} ${flag.type.toUpperCase()}`, described(flag)]
}

const section = (page: Page, title: string, rows: ReadonlyArray<Row>): ReadonlyArray<string> => {
  if (rows.length === 0) return []
  const column = Math.max(...rows.map(([name]) => name.length)) + 2
  const lines = rows.flatMap(([name, text]) =>
    page.paragraph(text, { lead: `  ${name.padEnd(column)}`, leadTone: "accent" }),
  )
  return ["", page.paint("bold", title), ...lines]
}

const renderHelp = (page: Page, doc: HelpDoc): ReadonlyArray<string> => {
  const commands = subcommandsOf(doc).map((sub): Row => [sub.name, sub.shortDescription ?? sub.description])
  const operands = (doc.args ?? []).map(
    (argument): Row => [argument.name, `${described(argument)}${argument.required ? "" : " (optional)"}`],
  )
  return [
    ...doc.description.split("\n").flatMap((line) => page.paragraph(line)),
    "",
    ...page.paragraph(doc.usage, { lead: "Usage: ", leadTone: "bold" }),
    ...section(page, "Commands", commands),
    ...section(page, "Arguments", operands),
    ...section(page, "Flags", flagsOf(doc).map(flagRow)),
  ]
}

const choicesFor = (error: CliError, doc: HelpDoc): string => {
  const flags = flagsOf(doc).map(({ name }) => `--${name}`)
  const commands = subcommandsOf(doc).map(({ name }) => name)
  if (error._tag === "UnrecognizedOption") return `The flags are: ${flags.join(", ")}.`
  return error._tag === "UnknownSubcommand" ? `The commands are: ${commands.join(", ")}.` : ""
}

const renderMistakes = (page: Page, doc: HelpDoc, errors: ReadonlyArray<CliError>): ReadonlyArray<string> =>
  [
    // What follows an unknown flag is probably its value, and no mistake of its own.
    ...errors
      .filter(({ _tag }) => _tag !== "UnexpectedArgument" || errors.length === 1)
      .flatMap((error) => [...`vibesenpai: ${error.message}`.split("\n\n"), choicesFor(error, doc)]),
    `See ${hint([...(doc.commandPath?.slice(1) ?? []), "--help"].join(" "))}.`,
  ].flatMap((text) => (text === "" ? [] : page.paragraph(text)))

const show = (stream: NodeJS.WriteStream, render: (page: Page) => ReadonlyArray<string>) =>
  write(`${render(terminalPage(stream)).join("\n")}\n`, stream)

/** Effect's own help runs past the terminal's edge, and puts a mistake's usage on stdout, where scripts read. */
export const usagePresenter: Presenter = {
  present: (event) => {
    switch (event._tag) {
      case "Help":
        return show(process.stdout, (page) => renderHelp(page, event.helpDoc))
      case "InvalidInvocation":
        return show(process.stderr, (page) => renderMistakes(page, event.helpDoc, event.errors))
      case "Version":
        return write(`${event.name} v${event.version}\n`)
    }
  },
}
