import "./node-20.ts"
import { OpenCode, type OpenCodeClient } from "@opencode/client/effect"
import * as Effect from "effect/Effect"
import * as FetchHttpClient from "effect/http/FetchHttpClient"
import * as HttpClient from "effect/http/HttpClient"
import * as HttpClientRequest from "effect/http/HttpClientRequest"
import type { Endpoint } from "../api.ts"

/** The generated client, signed in to a server. */
export const makeClient = ({ url, username, password }: Endpoint): Effect.Effect<OpenCodeClient> =>
  OpenCode.make({ baseUrl: url }).pipe(
    Effect.updateService(HttpClient.HttpClient, HttpClient.mapRequest(HttpClientRequest.basicAuth(username, password))),
    Effect.provide(FetchHttpClient.layer),
  )
