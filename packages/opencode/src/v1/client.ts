import { createOpencodeClient, type OpencodeClient } from "@opencode-ai/sdk/client"
import { authorization, type Endpoint } from "../api.ts"

/** The SDK's client, signed in to a server. */
export const makeClient = (endpoint: Endpoint): OpencodeClient =>
  createOpencodeClient({ baseUrl: endpoint.url, headers: { authorization: authorization(endpoint) } })
