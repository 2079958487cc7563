import { networkInterfaces } from "node:os"

export const setup = () => {
  if (!process.env.E2E_CLAUDE || Object.keys(networkInterfaces()).join() !== "lo")
    throw new Error("Run these tests with `npm run test:e2e`, which cuts off the network.")
}
