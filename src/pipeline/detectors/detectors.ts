import { CACHE_REBUILDS_VERSION } from "./cache-rebuilds.ts"
import { findingsBy } from "./detector.ts"
import { editRetry } from "./edit-retry.ts"
import { repeatedCall } from "./repeated-call.ts"
import { WALLS_VERSION } from "./walls.ts"

/** A new detector starts at version 1. Raise a version when its detector would judge the same turns differently. */
export const DETECTORS = [
  { findingsIn: findingsBy(editRetry), version: 2 },
  { findingsIn: findingsBy(repeatedCall), version: 4 },
]

/**
 * Logged with each thread. When it rises, the next scan checks the logged turns again. It must never fall, so add a
 * removed row's version to another row.
 */
export const DETECTORS_VERSION = DETECTORS.reduce(
  (sum, { version }) => sum + version,
  CACHE_REBUILDS_VERSION + WALLS_VERSION,
)
