import { spawnSync } from "node:child_process"

/** The program of PowerShell 7. Tests that need it are skipped without it. */
export const pwsh = process.env.E2E_PWSH

/** How Claude Code starts a hook's line, in each shell that is here. Git Bash is bash with `MSYSTEM` set. */
export const SHELLS = [
  ...(process.platform === "win32"
    ? []
    : [
        ["sh", { program: "/bin/sh", flags: ["-c"] }],
        ["bash as Git Bash", { program: "bash", flags: ["-c"], variables: { MSYSTEM: "MINGW64" } }],
      ]),
  ...(pwsh ? [["PowerShell", { program: pwsh, flags: ["-NoProfile", "-NonInteractive", "-Command"] }]] : []),
]

/** Arguments reach a program as in Windows PowerShell 5.1, which drops the double quotes inside them. */
export const runLine = ({ program, flags, variables }, line, { env, ...options }) =>
  spawnSync(program, [...flags, program === pwsh ? `$PSNativeCommandArgumentPassing = 'Legacy'; ${line}` : line], {
    ...options,
    env: { ...env, ...variables },
    encoding: "utf8",
  })

const NEWER_SYNTAX = `$tokens = $errors = $null
  $tree = [Management.Automation.Language.Parser]::ParseInput($env:LINE, [ref]$tokens, [ref]$errors)
  $errors | ForEach-Object ErrorId
  $tokens | ForEach-Object { "$($_.Kind)" } | Where-Object { $_ -match '^(AndAnd|OrOr|Question.*|Clean)$' }
  $tree.FindAll({ $args[0].Background }, $true) | ForEach-Object { 'Background' }`

/** What PowerShell's parser rejects in a line, and the syntax in it that came after 5.1. */
export const beyondPowerShell5 = (line, env) => {
  const { status, stdout, stderr } = spawnSync(pwsh, ["-NoProfile", "-Command", NEWER_SYNTAX], {
    env: { ...env, LINE: line },
    encoding: "utf8",
  })
  if (status !== 0) throw new Error(`PowerShell exited with ${status}: ${stderr}`)
  return stdout.split(/\s+/).filter(Boolean)
}
