// Apart from the other rules, since hooks need this one and have no time to load the rest.
import { UNSPACED_LETTERS, WIDE_PUNCTUATION } from "./scripts.ts"

const LETTER = String.raw`[^\s\\/:;,"'\x60<>|*?$(){}[\]~${UNSPACED_LETTERS}${WIDE_PUNCTUATION}]`
const ANY_LETTER = `(?:${LETTER}|[${UNSPACED_LETTERS}])`
// A sentence may go on with no space. A name ends where the script changes, or else after a name's usual length.
const UNSPACED_NAME = String.raw`[${UNSPACED_LETTERS}](?:${ANY_LETTER}{0,15}(?=[\\/])|${ANY_LETTER}{0,5}(?!${ANY_LETTER})|[${UNSPACED_LETTERS}]{0,2})`
const NAME = String.raw`(?:${LETTER}+(?:[${UNSPACED_LETTERS}]{1,4}(?=\\[^nt"]))?|${UNSPACED_NAME})`
const WORDS = `(?: ${ANY_LETTER}{1,32}){1,3}`
const SPACE = String.raw`(?:\\? |%20)`
const CAPITAL = "[A-ZÀ-ÞĀ-ɏΆ-ΫЀ-Я]"
const PARTICLE = "(?:van|von|de[lnr]?|d[aiou]|dos|l[ae]|bin|al)"
// A name with spaces is told from prose by the backslash that follows it, or by capitals and the end of a path's part.
// Where the path's own backslashes are doubled, a single one before `n` or `t` is an escape.
const SURNAMES = String.raw`${WORDS}(?=\\[^nt"])|(?<=[^\\]\\${ANY_LETTER}{1,64})${WORDS}(?=\\[nt])|(?:${SPACE}(?:${PARTICLE}${SPACE}){0,2}${CAPITAL}${ANY_LETTER}{0,31}){1,3}(?=[\\/"'\x60>\r\n]|$)`
/** Also in a URL, and as Git Bash, Cygwin and WSL write it. `/v/users/42` is a route. */
const DRIVE = String.raw`\b[A-Za-z](?::|%3[Aa])|(?<![\w.~\]/-])(?:/cygdrive|/mnt)?/(?:c|[a-z](?=/Users))(?=/)|(?=\\)(?<=HOMEPATH[=: ]{1,32})`
/** A server's share, or a Linux under WSL. It opens with two separators, unlike a namespace in a JSON string. */
const SHARE = String.raw`(?<![\w\\~])(\\{1,4})\1(?:\?\1UNC\1)?[\w.$-]{1,63}(?:\1[\w.$-]{1,63})?\1(?:[Uu]sers|USERS|[Hh]omes?)\$?\1|(?<![\w:/~\\])//(?:[\w.-]{1,63}/Users|wsl(?:\$|\.localhost)/[\w.-]{1,63}/home)/`
const WINDOWS_HOME = String.raw`(?:(?:${DRIVE})[\\/]{1,8}(?:[Uu]sers|USERS)[\\/]{1,8}|${SHARE})${NAME}(?:${SURNAMES})?`
const MOUNT = "(?:/mnt/[a-z]|/cygdrive/[a-z]|/[a-z]|/var|/usr|/System/Volumes/Data)?"
const UNIX_HOME = String.raw`(?<=^|[^\w.~\]-]|\\[nrt]|\s-[A-Za-z])${MOUNT}\\?/(?:Users|home)\\?/${NAME}`
const HOME_PATH = new RegExp(`${WINDOWS_HOME}|${UNIX_HOME}`, "g")
// A name's dots, spaces and accents become dashes as slashes do, so nothing tells where it ends, and all of it goes.
const HOME_IN_FOLDER_NAME = /(?<=^|[^\w~-]|\\[nrt])(?:[A-Za-z]-|-mnt-[a-z])?-(?:Users|home)-[\w-]+/g

/** Turns home directories into `~`, also in the dash-encoded names of Claude Code's project folders. */
export const hideHomeNames = (text: string): string =>
  /[Uu]sers|USERS|[Hh]ome/.test(text) ? text.replace(HOME_PATH, "~").replace(HOME_IN_FOLDER_NAME, "~") : text
