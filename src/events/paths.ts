// A history may come from another system than the one that reads it, so both separators count here.

export const fileName = (path: string): string => path.split(/[\\/]/).findLast((part) => part !== "") ?? path

/** The part of `path` below `folder`, with forward slashes; empty for the folder itself, `undefined` when outside. */
export const pathWithin = (folder: string, path: string): string | undefined => {
  const [base, full] = [folder.replaceAll("\\", "/").replace(/\/$/, ""), path.replaceAll("\\", "/")]
  if (folder === "") return undefined
  return full === base ? "" : full.startsWith(`${base}/`) ? full.slice(base.length + 1) : undefined
}
