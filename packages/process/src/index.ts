export { type Cached, cacheFolder, fetchPackage, type Progress, stderrProgress } from "./cache.ts"
export { awaitClosed } from "./closed.ts"
export { startDetached } from "./detached.ts"
export { codeOf, FileSystemError, messageOf, ProcessError, summaryOf } from "./errors.ts"
export {
  ancestors,
  byLastUse,
  copyOver,
  freshCopy,
  isInside,
  listFolder,
  makePrivateFolder,
  readBytes,
  readText,
  readTextIfPresent,
  removeInside,
  temporaryFolder,
  tryFile,
  workingTreeOf,
  writeAtomic,
} from "./files.ts"
export { adoptGroup, describeExit, type ExitStatus, type ProcessGroup, scopedGroup, signalGroup } from "./group.ts"
export { meansNobody, readHolder } from "./holder.ts"
export { onEventData, onLines } from "./lines.ts"
export { awaitRelease, clearDeadLocks, liveHolder, lock, lockIfFree, tryLock } from "./lock.ts"
export { endMarked, hasMark } from "./marked.ts"
export { maxMessageBytes, sendMessage } from "./messages.ts"
export { handOverToNode } from "./node.ts"
export { type OnDemand, onDemand } from "./on-demand.ts"
export { type Api, ConnectionClosed, type Handlers, Peer } from "./rpc.ts"
export { Signal } from "./signal.ts"
export { listenPrivately, tryConnect } from "./socket.ts"
export { type Command, complete, type Completed, output, type Owned, spawnDetached, spawnOwned } from "./spawn.ts"
export { promptWithStdin, readLimited } from "./stdin.ts"
export { onTermination } from "./termination.ts"
export { formatTable, shellQuote } from "./text.ts"
export { uniqueId } from "./unique-id.ts"
export { afterOwnerEnds } from "./watchdog.ts"
export { which } from "./which.ts"
export { xdgFolder } from "./xdg.ts"
export { pathOf } from "./path-of.ts"
