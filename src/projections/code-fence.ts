/** A Markdown code block that nothing in `text` can close. */
export const fenced = (text: string, language = ""): string => {
  const fence = "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1)
  return `${fence}${language}\n${text}\n${fence}`
}
