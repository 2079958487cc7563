import { delimiter, join } from "node:path"

/** As after a global install, so that hints read `vibesenpai …` wherever the clone is and however tests are started. */
export const commandOnPath = { PATH: `${join(import.meta.dirname, "bin")}${delimiter}${process.env.PATH}` }
