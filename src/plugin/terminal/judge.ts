import type { History } from "../../projections/history.ts"
import { judgeView } from "../views/judge.ts"
import { field, type Page } from "./page.ts"

export const renderJudgeStatus = (
  page: Page,
  history: History,
  now: number,
  command: string,
): ReadonlyArray<string> => {
  const { heading, rows } = judgeView(history, now, command)
  return [
    ...page.paragraph(heading, { tone: "bold" }),
    ...rows.flatMap(({ name, text }) => page.paragraph(text, field(name))),
  ]
}
