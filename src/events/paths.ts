// A history may come from another system than the one that reads it, so both separators count here.

const WINDOWS_ROOT = /^(?:[A-Za-z]:(?:[\\/]|$)|[\\/]{2}[^\\/]+[\\/])/
const LONG_PREFIX = /^[\\/]{2}[?.][\\/](?:(?=[A-Za-z]:)|(UNC[\\/]))/
/** `C:`, or as Git Bash and Cygwin write it. */
const DRIVE = /^(?:([A-Za-z]):|(?:\/cygdrive)?\/([A-Za-z]))(?=[\\/]|$)/

/** Any other backslash escapes something. */
const SEPARATOR = /(?<=[\p{L}\p{N}_.*])\\(?=[\p{L}\p{N}_.*]|$)/gu

/** A command or a glob that a model copied from Windows. One with backslashes only before dots is escaping those. */
export const withForwardSlashes = (text: string): string =>
  /\\(?!\.)|(?:^| )\.\\/.test(text) ? text.replace(SEPARATOR, "/") : text

/** On a drive or a network share. */
export const isWindowsPath = (path: string): boolean => WINDOWS_ROOT.test(path)

export const fileName = (path: string): string => path.split(/[\\/]/).findLast((part) => part !== "") ?? path

/**
 * An absolute path as Windows itself writes it: `C:\shop` for `c:/shop` or `\\?\C:\shop`. `/c/shop` is a POSIX path
 * too, so it changes only beside a Windows path, such as its session's folder.
 */
export const usualSpelling = (path: string, beside = ""): string => {
  if (!isWindowsPath(path) && !isWindowsPath(beside)) return path
  const short = path.replace(LONG_PREFIX, (_, share?: string) => (share ? "\\\\" : ""))
  const [drive, letter, mounted] = DRIVE.exec(short) ?? []
  const names = (from: number): string =>
    short
      .slice(from)
      .replace(/^[\\/]+/, "")
      .replace(/[\\/]+/g, "\\")
  if (drive !== undefined) return `${(letter ?? mounted ?? "").toUpperCase()}:\\${names(drive.length)}`
  return /^[\\/]{2}/.test(short) ? `\\\\${names(2)}` : path
}

/** The same for every spelling and case of a Windows path. Any other path is its own key. */
export const pathKey = (path: string, beside = ""): string => {
  const usual = usualSpelling(path, beside)
  return isWindowsPath(usual) ? usual.toLowerCase().replace(/\\$/, "") : usual
}

export const isSamePath = (a: string, b: string): boolean => a === b || pathKey(a, b) === pathKey(b, a)

/** The part of `path` below `folder`, with forward slashes; empty for the folder itself, `undefined` when outside. */
export const pathWithin = (folder: string, path: string): string | undefined => {
  if (folder === "") return undefined
  const base = usualSpelling(folder, path).replaceAll("\\", "/").replace(/\/$/, "")
  const full = usualSpelling(path, folder).replaceAll("\\", "/")
  if (full.length !== base.length && full[base.length] !== "/") return undefined
  const ignoresCase = isWindowsPath(folder) || isWindowsPath(path)
  const isInside = ignoresCase ? full.slice(0, base.length).toLowerCase() === base.toLowerCase() : full.startsWith(base)
  return isInside ? full.slice(base.length + 1) : undefined
}
