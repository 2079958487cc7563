import { hash } from "node:crypto"

/** The leading hex digits of a SHA-256. Ids and checksums in stored logs depend on it, so it never changes. */
export const digest = (data: string | Uint8Array, length = 16): string => hash("sha256", data, "hex").slice(0, length)

/** Names a session in events that `forget` leaves in the log. */
export const sessionHash = (session: string): string => digest(session.toLowerCase(), 12)
