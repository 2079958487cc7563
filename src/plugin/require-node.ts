// Imported first by what users and hooks start, because an older Node would crash while it loads the rest.
// The status lets a hook's line answer as it does when there is no Node.
import { isOlder, OLDEST_NODE } from "./version.ts"

/** The first with `crypto.hash`. Those from here up to `OLDEST_NODE` are untested, but have all that is used. */
const OLDEST_THAT_RUNS = "20.12.0"

if (isOlder(process.versions.node, OLDEST_THAT_RUNS)) {
  console.error(`vibesenpai needs Node.js ${OLDEST_NODE} or later, and this is ${process.versions.node}.`)
  process.exit(1)
}
