import { describeTransports } from "./transports.ts"

describeTransports(2)
