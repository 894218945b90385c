import { describeServer } from "./server.ts"
import { useWorld } from "./support.ts"
import { describeTransports } from "./transports.ts"

const world = useWorld(2)

describeTransports(world, 2)
describeServer(world, 2)
