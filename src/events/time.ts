/** A logged time as JSON shows it. Zero stands for a time that the transcript never gave. */
export const isoTime = (at: number): string | null => (at > 0 && at <= 8.64e15 ? new Date(at).toISOString() : null)
