const MAX_REMEMBERED = 5000

/** Transcripts name the same paths and tools again and again. This keeps recent answers, and starts afresh when it is full. */
export const remembering = <A extends NonNullable<unknown>>(answer: (key: string) => A): ((key: string) => A) => {
  const answers = new Map<string, A>()
  return (key) => {
    const known = answers.get(key)
    if (known !== undefined) return known
    const fresh = answer(key)
    if (answers.size >= MAX_REMEMBERED) answers.clear()
    answers.set(key, fresh)
    return fresh
  }
}
