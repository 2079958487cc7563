import { mkdirSync, symlinkSync } from "node:fs"
import { dirname, join } from "node:path"
import { writeFile } from "./machine.ts"

const names = (list) => list.split(" ")
const mode = (instructionFiles) => ({ pluginConfigs: { "agents-md@builtin": { options: { instructionFiles } } } })

const linkedOut = {
  texts: { "CLAUDE.md": "@~/out.md @../up.md @linked.md" },
  links: {
    "linked.md": "../target.md",
    ".claude/rules/team": "../../../team",
    ".claude/rules/one.md": "../../../one.md",
  },
}
const OUTSIDE = names("~/out.md ../up.md ../target.md ../team/rule.md ../one.md")

/** Paths are from the project, `~/work/shop`. Claude Code 2.1.358 `loads` some of the files and `skips` the others. */
export const LAYOUTS = {
  imports: {
    texts: {
      "CLAUDE.md": [
        "---\nsee: @front.md\n---",
        "@a.md @./GUIDE @PROJECT/absolute.md @~/work/shop/tilde.md @two\\ words.md @part.md#top @stop.md. @notes.txt",
        "**@bold.md** [@link.md](x) (@bracket.md) me@mail.md `@span.md` ``a ` @spans.md``",
        "```\n@fence.md\n```\n\n    @indented.md\n\n<!-- @comment.md --> @after.md\n\n<div>\n@html.md\n</div>",
        "# @heading.md\n\n- @item.md\n\n> @quote.md\n\n@1.md @linked.md",
      ].join("\n\n"),
      "a.md": "@CLAUDE.md @a.md",
      "docs/real.md": "@beside.md",
      ...Object.fromEntries([1, 2, 3, 4].map((depth) => [`${depth}.md`, `@${depth + 1}.md`])),
    },
    links: { "linked.md": "docs/real.md" },
    loads: [
      "two words.md",
      ...names("CLAUDE.md a.md GUIDE absolute.md tilde.md part.md stop.md notes.txt bold.md link.md after.md"),
      ...names("heading.md item.md quote.md 1.md 2.md 3.md 4.md docs/real.md docs/beside.md"),
    ],
    skips: names("front.md bracket.md mail.md span.md spans.md fence.md indented.md comment.md html.md 5.md beside.md"),
  },
  places: {
    texts: { "~/.claude/CLAUDE.md": "@~/mine.md" },
    links: {
      "CLAUDE.md": "../elsewhere.md",
      ".claude/rules/a": ".",
      ".claude/rules/b": ".",
      ".claude/rules/docs": "../../docs",
      "~/.claude/rules/dotfiles": "../../dotfiles",
    },
    loads: [
      ...names("../elsewhere.md CLAUDE.local.md .claude/CLAUDE.md .claude/rules/deep/er.md docs/rule.md ../CLAUDE.md"),
      ...names("../CLAUDE.local.md ../.claude/rules/up.md ~/.claude/CLAUDE.md ~/mine.md ~/dotfiles/rule.md"),
    ],
    skips: names("AGENTS.md .claude/CLAUDE.local.md .claude/rules/notes.txt .claude/rules/LOUD.MD src/CLAUDE.md"),
  },
  "files outside": { ...linkedOut, loads: ["CLAUDE.md"], skips: OUTSIDE },
  "files outside, once approved": { ...linkedOut, isApproved: true, loads: ["CLAUDE.md", ...OUTSIDE], skips: [] },
  "AGENTS.md alone": {
    texts: { "AGENTS.md": "@more.md" },
    loads: names("AGENTS.md more.md .claude/AGENTS.md ../AGENTS.md ~/.claude/CLAUDE.md .claude/rules/a.md"),
    skips: ["AGENTS.local.md"],
  },
  "AGENTS.md below a CLAUDE.md": { loads: ["../CLAUDE.md"], skips: ["AGENTS.md"] },
  "AGENTS.md beside a CLAUDE.local.md": { loads: ["CLAUDE.local.md"], skips: ["AGENTS.md"] },
  "AGENTS.md beside an empty CLAUDE.md": { texts: { "CLAUDE.md": "\n" }, loads: ["AGENTS.md"], skips: [] },
  "both, by choice": { settings: mode("claude-md-and-agents-md"), loads: ["AGENTS.md", "CLAUDE.md"], skips: [] },
  "no AGENTS.md, by choice": { settings: mode("claude-md"), loads: [".claude/rules/a.md"], skips: ["AGENTS.md"] },
  "none, by choice": { settings: mode("managed-only"), loads: [], skips: ["CLAUDE.md", "~/.claude/CLAUDE.md"] },
  "excluded files": {
    settings: { claudeMdExcludes: ["**/shop/CLAUDE.md", "**/a.md"] },
    loads: ["AGENTS.md", ".claude/rules/b.md"],
    skips: ["CLAUDE.md", ".claude/rules/a.md"],
  },
  "a file over 4 MiB": { texts: { "CLAUDE.md": "\n".repeat(4.2e6) }, loads: ["CLAUDE.local.md"], skips: ["CLAUDE.md"] },
}

/** Puts a layout in a home folder. `foundIn` says which of its files' own sentences a text holds. */
export const layOut = (home, { texts = {}, links = {}, settings = {}, isApproved = false, loads, skips }) => {
  const project = join(home, "work", "shop")
  const at = (path) => (path.startsWith("~/") ? join(home, path.slice(2)) : join(project, path))
  const files = [...loads, ...skips]
  const sentence = (path) => `This is file number ${files.indexOf(path)} speaking.`
  for (const path of new Set([...files, ...Object.keys(texts)])) {
    const text = (texts[path] ?? "").replace("PROJECT", project)
    writeFile(at(path), files.includes(path) ? `${text}\n\n${sentence(path)}\n` : text)
  }
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(at(path)), { recursive: true })
    symlinkSync(target, at(path))
  }
  writeFile(at("~/.claude/settings.json"), JSON.stringify(settings))
  const projects = { [project]: { hasClaudeMdExternalIncludesApproved: isApproved } }
  writeFile(at("~/.claude/.claude.json"), JSON.stringify({ projects }))
  return { project, foundIn: (text) => files.filter((path) => text.includes(sentence(path))) }
}
