import { describeServer } from "./server.ts"
import { describeTransports } from "./transports.ts"

describeTransports(1)
describeServer(1)
