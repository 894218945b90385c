// Linux's own sandbox, which any process may put itself into. The numbers are those of linux/landlock.h.
import { dlopen, ptr } from "bun:ffi"
import { closeSync, fstatSync, openSync, readFileSync } from "node:fs"
import type { Limits } from "../protocol.ts"

const call = { createRuleset: 444, addRule: 445, restrictSelf: 446 }
const ruleKind = { path: 1, port: 2 }
const askVersion = 1
const allThreads = 8
const noNewPrivileges = 38
const openAsPath = 0o10000000

const right = { execute: 1, writeFile: 2, readFile: 4, readFolder: 8, truncate: 1 << 14, controlDevice: 1 << 15 }
const fileRights = right.execute | right.writeFile | right.readFile | right.truncate | right.controlDevice
const tcp = { bind: 1, connect: 2 }

/** What each version of Landlock can refuse: access to files, to TCP ports, and signals and sockets of other processes. */
const refusable = (version: number): readonly [files: number, ports: number, scopes: number] => [
  (1 << (version >= 5 ? 16 : version >= 3 ? 15 : version >= 2 ? 14 : 13)) - 1,
  version >= 4 ? tcp.bind | tcp.connect : 0,
  version >= 6 ? 3 : 0,
]

/** What any program reads in order to start. None of it is the user's. */
const systemFiles = [
  "/lib",
  "/lib64",
  "/usr/lib",
  "/usr/lib64",
  "/usr/local/lib",
  "/nix/store",
  "/etc/ld.so.cache",
  "/etc/localtime",
  "/usr/share/zoneinfo",
  "/etc/ssl/openssl.cnf",
  "/proc/self",
  "/sys/devices/system/cpu",
  "/sys/fs/cgroup",
  "/dev/urandom",
]

/** The C library and the dynamic loader of this process. They are one file with musl. */
export function loadedLibraries(): { readonly libc: string; readonly loader: string } {
  const maps = readFileSync("/proc/self/maps", "utf8")
  const [loader] = /\/.*\/ld-[^/\n]*$/m.exec(maps) ?? []
  if (loader === undefined) throw new Error("its program has no dynamic loader")
  return { loader, libc: /\/.*\/libc[.-][^/\n]*$/m.exec(maps)?.[0] ?? loader }
}

const words = (...values: ReadonlyArray<number>): BigUint64Array => BigUint64Array.from(values, BigInt)

/** Holds this thread, and whatever it becomes or starts, to some limits for good. From version 8, other threads too. */
export function restrictSelf(libc: string, { write, read, list = [], run, ports }: Limits): void {
  const signature = { args: ["i64", "i64", "i64", "i64", "i64"], returns: "i32" }
  const { syscall, prctl } = dlopen(libc, { syscall: signature, prctl: signature }).symbols
  const must = (what: string, result: number): number => {
    if (result < 0) throw new Error(`Landlock did not take ${what}`)
    return result
  }
  const version = syscall(call.createRuleset, 0, 0, askVersion, 0)
  if (version < 1) throw new Error("this system has no Landlock, which takes Linux 5.13 or later with it switched on")
  const refused = words(...refusable(version))
  const [allFileRights, allPortRights] = refusable(version)
  const ruleset = must("the limits", syscall(call.createRuleset, ptr(refused), refused.byteLength, 0, 0))
  const addRule = (what: string, kind: number, rule: BigUint64Array): void =>
    void must(what, syscall(call.addRule, ruleset, kind, ptr(rule), 0))

  const allow = (path: string, rights: number): void => {
    let file: number
    try {
      file = openSync(path, openAsPath)
    } catch {
      return
    }
    const possible = allFileRights & (fstatSync(file).isDirectory() ? ~0 : fileRights)
    addRule(path, ruleKind.path, words(rights & possible, file))
    closeSync(file)
  }
  for (const path of [...write, "/dev/null"]) allow(path, ~right.execute)
  for (const path of read) allow(path, right.readFile | right.readFolder)
  for (const path of list) allow(path, right.readFolder)
  for (const path of systemFiles) allow(path, right.readFile)
  for (const path of run) allow(path, right.readFile | right.execute)
  if (allPortRights !== 0) {
    for (const port of ports) addRule(`port ${port}`, ruleKind.port, words(tcp.connect, port))
    addRule("a free port", ruleKind.port, words(tcp.bind, 0))
  }
  must("this process", prctl(noNewPrivileges, 1, 0, 0, 0))
  must("this process", syscall(call.restrictSelf, ruleset, version >= 8 ? allThreads : 0, 0, 0))
  closeSync(ruleset)
}
