import { setTimeout as sleep } from "node:timers/promises"

/** Polls until `look` gives something truthy, and returns it. `describe` says what never happened. */
export const eventually = async (look, describe = () => String(look), timeout = 60_000) => {
  const end = Date.now() + timeout
  for (;;) {
    const found = await look()
    if (found) return found
    if (Date.now() > end) throw new Error(`Timed out waiting for ${describe()}`)
    await sleep(100)
  }
}
