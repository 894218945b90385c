import { describeServer } from "./server.ts"
import { describeTransports } from "./transports.ts"

describeTransports(2)
describeServer(2)
