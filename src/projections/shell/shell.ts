import { fileName } from "../../events/paths.ts"
import type { ShellLanguage } from "../../events/transcript-events.ts"
import { bashCommands } from "./bash.ts"
import { canonicalName, powerShellCommands, withoutProgramEnding } from "./powershell.ts"
import type { SimpleCommand } from "./words.ts"

const POSIX_SHELLS = /^(?:ba|z|da)?sh$|^eval$/
const WINDOWS_SHELLS = /^(?:pwsh|powershell|cmd|invoke-expression)$/

/** Every simple command in a command line: each part of a chain or pipe, and those inside substitutions and loops. */
export const parseCommand = (language: ShellLanguage, source: string): ReadonlyArray<SimpleCommand> =>
  language === "bash" ? bashCommands(source) : powerShellCommands(source)

/** The program that a word names, whatever its folder or Windows ending. In PowerShell, also whatever its case or alias. */
export const programName = (language: ShellLanguage, word = ""): string =>
  language === "bash" ? withoutProgramEnding(fileName(word)) : canonicalName(fileName(word))

/** The language of the script that a program such as `sh` or `pwsh` takes as an argument. */
export const scriptLanguageOf = (program: string): ShellLanguage | undefined => {
  // Either shell can start `bash.exe`, so the more lenient reading of the name is used.
  const name = programName("powershell", program)
  return POSIX_SHELLS.test(name) ? "bash" : WINDOWS_SHELLS.test(name) ? "powershell" : undefined
}
