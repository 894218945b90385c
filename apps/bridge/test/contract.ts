import { once } from "node:events"
import { createServer, request } from "node:http"
import { createInterface } from "node:readline"
import { OpenCodeDriver } from "@drive/driver"
import { getJson, pinnedV1Version } from "@drive/opencode"
import { Ajv2020 } from "ajv/dist/2020.js"
import * as Effect from "effect/Effect"
import { expect, onTestFinished } from "vitest"

let description

/** A real server's account of its own API. */
const describeApi = () =>
  (description ??= Effect.runPromise(
    OpenCodeDriver.use({ tui: false, opencode: { version: pinnedV1Version } }, ({ server }) => getJson(server, "/doc")),
  ).then((api) => ({ api, ajv: new Ajv2020({ strict: false, validateFormats: false }).addSchema(api, "api") })))

/** How one reply or event departs from the description. */
function departure({ api, ajv }, { method, path, status, type, json }) {
  // A real server sends these too, and leaves them out of its description.
  if ((json?.payload ?? json)?.type === "server.heartbeat" || json?.payload?.type === "server.connected") return
  const fits = (template) => new RegExp(`^${template.replace(/\{.*?\}/g, "[^/]+")}$`).test(path)
  const template = path in api.paths ? path : Object.keys(api.paths).find(fits)
  const reply = api.paths[template]?.[method]?.responses[status]
  if (reply === undefined) return `${method} ${path} has no status ${status}`
  if (json === undefined && reply.content === undefined) return
  const pointer = ["paths", template, method, "responses", status, "content", type, "schema"]
  const validate = ajv.getSchema(
    `api#/${pointer.map((key) => encodeURIComponent(String(key).replaceAll("/", "~1"))).join("/")}`,
  )
  if (validate(json)) return
  return `${method} ${path}: ${JSON.stringify(json).slice(0, 600)}: ${ajv.errorsText(validate.errors).slice(0, 300)}`
}

/** Stands between clients and a bridge, and fails the test on any reply or event that OpenCode's API does not allow. */
export async function underContract(url) {
  const seen = []
  const proxy = createServer((incoming, response) => {
    const { method, headers } = incoming
    const outgoing = request(url + incoming.url, { method, headers, agent: false }, (reply) => {
      const [path] = incoming.url.split("?")
      const about = {
        method: method.toLowerCase(),
        path,
        status: reply.statusCode,
        type: reply.headers["content-type"],
      }
      if (reply.statusCode === 204) seen.push(about)
      createInterface({ input: reply })
        .on("line", (line) => line && seen.push({ ...about, json: JSON.parse(line.replace(/^data: /, "")) }))
        .on("error", () => response.destroy())
      reply.pipe(response.writeHead(reply.statusCode, reply.headers))
    })
    incoming.pipe(outgoing.on("error", () => response.destroy()))
    response.on("close", () => outgoing.destroy())
  })
  await once(proxy.listen(0, "127.0.0.1"), "listening")
  onTestFinished(async () => {
    proxy.close().closeAllConnections()
    const described = await describeApi()
    expect(seen.length).toBeGreaterThan(0)
    expect([...new Set(seen.map((one) => departure(described, one)).filter(Boolean))]).toEqual([])
  })
  return `http://127.0.0.1:${proxy.address().port}`
}
