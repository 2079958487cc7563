const EDIT_TOOLS: ReadonlySet<string> = new Set(["Edit", "Write", "MultiEdit", "NotebookEdit"])

export const isEditTool = (tool: string): boolean => EDIT_TOOLS.has(tool)

export type ShellTool = "Bash" | "PowerShell"

export const isShellTool = (tool: string): tool is ShellTool => tool === "Bash" || tool === "PowerShell"
