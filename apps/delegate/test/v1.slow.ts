import { describeServer } from "./server.ts"
import { useWorld } from "./support.ts"
import { describeTransports } from "./transports.ts"

const world = useWorld(1)

describeTransports(world, 1)
describeServer(world, 1)
