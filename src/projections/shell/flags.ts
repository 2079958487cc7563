// A developer bans `--force`, and the agent types `-f`.

/** Not by first letter: `-a` is no `--amend`. */
const SHORT_FORMS = new Map(
  Object.entries({
    "--force": "-f",
    "--recursive": "-r",
    "--global": "-g",
    "--delete": "-d",
    "--all": "-a",
    "--volumes": "-v",
    "--no-verify": "-n",
    // PowerShell's, which may come in any case.
    "-force": "-f",
    "-recurse": "-r",
  }),
)

export const isFlag = (word: string): boolean => word.startsWith("-")

/** The flags that a word sets, each in its short form. A longer run of letters is one flag, as in `find -delete`. */
const flagsIn = (word: string): ReadonlyArray<string> =>
  /^-[A-Za-z]{2,4}$/.test(word)
    ? Array.from(word.slice(1), (letter) => `-${letter}`)
    : [SHORT_FORMS.get(word.toLowerCase()) ?? word]

/** The flag as it is written, with a value, or in a longer form such as `--force-with-lease`. */
export const spellsOut = (word: string, flag: string): boolean =>
  word === flag || word.startsWith(`${flag}=`) || word.startsWith(`${flag}-`)

/** Whether these words set a flag: as it is, in its other form, or with its letters regrouped. */
export const setsFlag = (words: ReadonlyArray<string>, flag: string): boolean => {
  const given = words.flatMap(flagsIn)
  return words.some((word) => spellsOut(word, flag)) || flagsIn(flag).every((each) => given.includes(each))
}
