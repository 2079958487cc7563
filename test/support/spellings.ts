/** What `Bash(git push *)` does with each. The unit tests hold the backtest to this, and the end-to-end tests Claude Code. */
export const STOPPED = [
  ...["git push", "git push origin main", "git  push", "git push 'a b'", "git push > /dev/null 2>&1", "git push &"],
  ...["git status && git push", "git status; git push", "git status\ngit push", "git push | cat", "echo a | git push"],
  ...["A=1 git push", "GIT_TRACE=1 A='x y' git push", "env A=1 git push", "env -i git push"],
  ...["git 'push'", '"git" push', 'git "push" origin', "\\git push", "/usr/bin/git push"],
  ...["echo $(git push)", "(git push)", "! git push", "if true; then git push; fi", "for a in 1; do git push; done"],
  ...["timeout 5 git push", "timeout -k 1 5 git push", "time git push", "nice -n 5 git push", "nohup git push"],
  ...["stdbuf -oL git push", "echo | xargs -n1 git push", "command git push", "exec git push", "setsid git push"],
]

export const NOT_STOPPED = [
  ...["git -C . push", "sh -c 'git push'", "eval git push", "rtk git push", "git stash push", "git pushy", "Git push"],
  ...[
    "echo 'git push'",
    "echo git push",
    "git commit -m 'git push'",
    "cat <<EOF\ngit push\nEOF",
    "timeout 5 echo git push",
  ],
]

/** Whether `Bash(git commit * --no-verify*)` stops each. */
export const FLAG_LATER = [
  ["git commit -m x --no-verify", true],
  ["git commit -m 'two\nlines' --no-verify -a", true],
  ["git commit --no-verify", false],
  ["git commit -m x", false],
]

/** A guarded path, whether it is a folder, a file that the guard stops, and one that it does not. */
export const GUARDED = [
  ["gen", true, "gen/.deep/a.ts", "gen2/a.ts"],
  ["top.js", false, "TOP.js", "lib/top.js"],
  ["app/[id]", true, "app/[id]/page.ts", "app/i/page.ts"],
  ["app/(shop)", true, "app/(shop)/page.ts", "app/shop/page.ts"],
  ["a)b", false, "a)b", "a"],
  ["my notes/{a,b}.txt", false, "my notes/{a,b}.txt", "my notes/a.txt"],
  ["$(touch x)/é'\".txt", false, "$(touch x)/é'\".txt", "x"],
]

/** A spelling of `git push` that the plain entry misses, and the entries that are added for it. */
export const SPELLED = [
  ["git -C /work/shop push origin", ["Bash(git -C * push)", "Bash(git -C * push *)"]],
  ["git -C 'my shop' push", ["Bash(git -C * push)", "Bash(git -C * push *)"]],
  ["bash -lc 'git status && git push origin'", ["Bash(bash -lc *git push*)"]],
  [`sh -c 'echo ${"long ".repeat(30)}; git push'`, ["Bash(sh -c *git push*)"]],
  ["eval git push", ["Bash(eval git push *)"]],
]

export const POWERSHELL_ENTRIES = ["PowerShell(git push *)", "PowerShell(Remove-Item *)"]

/** What those entries do with each. */
export const POWERSHELL_STOPPED = [
  ...["git push", "GIT Push origin", "git.exe push", "& git push", "& 'git' push", "git 'push'", "git `\n push"],
  ...["git status; git push", "git status && git push | Out-Null", "if ($true) { git push }", "$x = git push"],
  ...["git push 2>&1", "rm x", "del x", "ri x"],
]

export const POWERSHELL_NOT_STOPPED = [
  ...["/usr/bin/git push", "pwsh -c 'git push'", "iex 'git push'", "timeout 5 git push", "git pushy"],
  ...["echo 'git push'", "git status # ; git push", "echo @'\ngit push\n'@"],
]

/** A glob as a model names it, as it is written to a rule, and a file that must load the rule. */
export const SCOPES = [
  ["app/[id]/**", "app/\\[id\\]/**", "app/[id]/page.ts"],
  ["api/\\[id\\]/", "api/\\[id\\]/**", "api/[id]/page.ts"],
  ["app/[[...slug]]/*.{ts,tsx}", "app/\\[\\[...slug\\]\\]/*.{ts,tsx}", "app/[[...slug]]/page.ts"],
  ["pages/[user-id].tsx", "pages/\\[user-id\\].tsx", "pages/[user-id].tsx"],
  ["app/(shop)/**", "app/(shop)/**", "app/(shop)/page.ts"],
  ["routes/$id/**", "routes/$id/**", "routes/$id/page.ts"],
  ["a,b/**", "a?b/**", "a,b/page.ts"],
  ["{{cookiecutter.name}}/**", "??cookiecutter.name??/**", "{{cookiecutter.name}}/setup.py"],
  ["lib/*.[ch]", "lib/*.[ch]", "lib/cart.c"],
  ["v[0-9]/**", "v[0-9]/**", "v2/cart.ts"],
]
