import { REPORT_ELEMENT, type Report } from "../report-data.ts"

export const report: Report = JSON.parse(document.getElementById(REPORT_ELEMENT)?.textContent ?? "")
