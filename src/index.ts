export { Event } from "./events/event.ts"
export { readHistory } from "./projections/history.ts"
export { type Insights, insightsOf } from "./projections/insights.ts"
export { openStore } from "./projections/open-store.ts"
