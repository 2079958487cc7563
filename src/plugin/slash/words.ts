/** A quoted stretch, alone or after `--flag=`, or else a bare word. A backslash is text, as in a Windows path. */
const WORD = /(--[\w-]+=)?(?:"([^"]*)"|'(.*?)'|“([^”]*)”)(?=\s|$)|\S+/gs

/** What was typed after a slash command, as a program's arguments. No shell sees it, so nothing is expanded. */
export const wordsOf = (typed: string): ReadonlyArray<string> =>
  Array.from(typed.matchAll(WORD), ([whole, flag = "", ...quoted]) => {
    const inner = quoted.find((each) => each !== undefined)
    return inner === undefined ? whole : flag + inner
  })
