// The shapes of words that an outline may show. Redaction has already run, but it cannot know a bare password.
import { isWindowsPath, pathWithin } from "../../../events/paths.ts"
import { hideHomeNames } from "../../redaction/redact.ts"

export const LEFT_OUT = "…"

const LONGEST = { word: 300, shown: 44 }
const NAME = /^(?:[\p{L}\p{N}_.~/*@+:^{}-]|(?<=[\w\]])[=<>]=(?=\d))+$/u
/** `user:password@host`, `user@host:path` and anything with a scheme. A package's `@1.2` or `@latest` is none. */
const ADDRESS = /:\/\/|:[^@]{0,200}@|.@[^:]{0,200}:/
const FILE =
  /^\.{1,2}(?:\/|$)|^~\/|[\w*]\.(?:[cm]?[jt]sx?|py|go|rs|rb|php|java|kts?|cs|fs|[cf]sproj|slnx?|swift|c|cc|cpp|h|exs?|sh|ps1|sql|md|txt|jsonl?|ya?ml|toml|xml|html|s?css|vue|svelte|csv|log|lock|tf|zip|gz)(?:$|:)/
const URL_HOST = /^[a-z][a-z+]{1,12}:\/\/(?:[^/?#]*@)?([\w.-]{1,80}(?::\d{1,5})?)(?:[/?#][^@]*)?$/
const BARE_URL = /^[\w.-]{1,80}(?:\.(?:com|org|net|io|dev|app|co|internal|local)|:\d{1,5})\//
const LOCAL_HOST = /^((?:localhost|127\.0\.0\.1)(?::\d{1,5})?)(?:\/|$)/
const FILTER = /^[\p{L}\p{N}_ .:/|^$*~&()=\\-]{1,200}$/u

/** A long run of letters and digits that reads as no words. */
const looksRandom = (word: string): boolean =>
  word.split(/[^a-z\d]/i).some((run) => run.length >= 16 && (run.match(/\d+/g)?.length ?? 0) >= 3)

/** A long path keeps its end, and any other word its start. */
const shortened = (word: string): string => {
  if (word.length <= LONGEST.shown) return word
  const slash = word.indexOf("/", word.length - LONGEST.shown)
  if (slash >= 0 && slash < word.length - 1) return LEFT_OUT + word.slice(slash)
  return [...word].slice(0, LONGEST.shown).join("") + LEFT_OUT
}

/** With forward slashes, and relative if it lies below `cwd`. */
const fromFolder = (word: string, cwd: string): string => {
  const [path, root] = [word.replaceAll("\\", "/"), `${cwd.replaceAll("\\", "/")}/`]
  if (cwd && path.startsWith(root)) return path.slice(root.length) || "."
  if (!isWindowsPath(cwd)) return path
  const below = pathWithin(cwd, word)
  return below === "" && path.endsWith("/") ? "." : below || path
}

/** A path, package, branch or target. Only for a program that is known to take nothing else in that place. */
export const asName = (word: string, cwd: string): string | undefined => {
  if (word.length > LONGEST.word) return undefined
  // Before the cut, which could leave a home's name with nothing to tell it by.
  const name = hideHomeNames(fromFolder(word, cwd))
  if (!NAME.test(name) || ADDRESS.test(name)) return undefined
  return looksRandom(shortened(name)) ? undefined : shortened(name)
}

/** A word that shows by itself that it is a file. A slash does not, since keys in base64 have them. */
export const asFile = (word: string, cwd: string): string | undefined =>
  FILE.test(word.slice(0, LONGEST.word).replaceAll("\\", "/")) && !BARE_URL.test(word) ? asName(word, cwd) : undefined

export const asHost = (word: string): string | undefined =>
  word.length > 2000 ? undefined : (URL_HOST.exec(word) ?? LOCAL_HOST.exec(word))?.[1]

/** What selects tests by name. */
export const asFilter = (word: string): string | undefined => {
  if (!FILTER.test(word) || word.includes("://") || looksRandom(word)) return undefined
  const filter = shortened(hideHomeNames(word))
  return /[ |]/.test(filter) ? `'${filter}'` : filter
}
