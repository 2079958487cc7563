// The patterns that find a verdict in a program's output know one form of path and line ending.
import { stripVTControlCharacters } from "node:util"
import { hideHomeNames, redact } from "../../redaction/redact.ts"

/** A folder's name may hold spaces. The last name ends at one, since prose may follow. */
const ROOTED_PATH =
  /(?:(?<![\w\\/])([A-Za-z]):(?=[\\/](?!\/))|(?<![\w\\])\\(?=\\\w)|~(?=\\))(?:[\\/][^\\/:*?"<>|\n]{1,100}(?=\\))*(?:[\\/][^\s\\/:*?"<>|]{0,100})+/g

/** `C:\shop\a.cs` becomes `/c/shop/a.cs`. Redacted first, since a secret that has been respelled may not be known. */
export const inPosixForm = (output: string): string =>
  hideHomeNames(redact(stripVTControlCharacters(output.toWellFormed())))
    .replaceAll("\r\n", "\n")
    .replace(ROOTED_PATH, (path, drive?: string) =>
      (drive ? `/${drive.toLowerCase()}${path.slice(2)}` : path).replaceAll("\\", "/"),
    )
