import { join } from "node:path"
import { exists } from "../../events/platform/files.ts"
import { builtScript } from "../scripts.ts"
import { hint } from "./hint.ts"

/** `install` copies the files that it runs from, so the plugin's own copy cannot mend itself. */
export const howToReinstall = (): string =>
  exists(join(builtScript("cli.cjs"), "../../../cli.cjs"))
    ? `Run ${hint("install")}.`
    : "Install the plugin again, in the way that you first did."
