import { stopsEdit } from "./claude-code/permissions.ts"

const MAX_ALTERNATIVES = 100
/** Stands for any name. */
const ANY = "\0"

/** `*.{ts,tsx}` is two globs. */
const alternativesOf = (glob: string): ReadonlyArray<string> =>
  glob
    .split(/(?<!\\)\{([^{}]*)\}/)
    .reduce<ReadonlyArray<string>>(
      (starts, part, index) =>
        starts
          .flatMap((start) => (index % 2 === 1 ? part.split(",") : [part]).map((next) => start + next))
          .slice(0, MAX_ALTERNATIVES),
      [""],
    )

/** Claude Code matches a rule's globs as it does an Edit entry's: as lines of a gitignore file. */
const isWithin = (glob: string, outer: string): boolean => {
  const anyMatch = glob.replaceAll("**", `${ANY}/${ANY}`).replaceAll("*", ANY).replace(/\\(.)/g, "$1")
  return glob === outer || stopsEdit(`Edit(${outer})`, `/project/${anyMatch}`, { cwd: "/project" })
}

/** Whether a file with this `scope` loads wherever a rule for the `wanted` globs would. No globs means everywhere. */
export const loadsFor = (scope: ReadonlyArray<string> | undefined, wanted: ReadonlyArray<string>): boolean => {
  if (scope === undefined) return true
  const outers = scope.flatMap(alternativesOf)
  return (wanted.length === 0 ? ["**"] : wanted)
    .flatMap(alternativesOf)
    .every((glob) => outers.some((outer) => isWithin(glob, outer)))
}
