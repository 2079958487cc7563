import type { JudgeView } from "../views/judge.ts"
import { field, type Page } from "./page.ts"

export const renderJudgeStatus = (page: Page, { heading, rows }: JudgeView): ReadonlyArray<string> => [
  ...page.paragraph(heading, { tone: "bold" }),
  ...rows.flatMap(({ name, text }) => page.paragraph(text, field(name))),
]
