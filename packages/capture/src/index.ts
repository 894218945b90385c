export { capture, type CaptureObserver, type CaptureOptions, chooseFlows, defaultJobs, type Play } from "./capture.ts"
export { describeCoverage } from "./commands/coverage.ts"
export { flowTo } from "./commands/follow.ts"
export { partName } from "./commands/parts.ts"
export { checkFlows } from "./check-flows.ts"
export {
  doubtAbout,
  failureAddress,
  hasChanges,
  isChange,
  isStale,
  type Side,
  sides,
  type Sides,
  skippedFlows,
  type StatePair,
  statuses,
} from "./compare.ts"
export { digest } from "./digest.ts"
export { draftsIn, openDraft } from "./drafts.ts"
export { hashFrame, writePicture } from "./entry.ts"
export { CaptureError } from "./errors.ts"
export {
  addressesOf,
  defineFlow,
  findAddress,
  type Flow,
  type FlowContext,
  type FlowDefinition,
  routeIn,
  type State,
  statesOf,
} from "./flow.ts"
export { ignoredFolders } from "./git/repository.ts"
export { FlowEntry, Manifest, manifestFormat, type Revision, type StateEntry } from "./manifest.ts"
export { replaceOwnFiles } from "./own-files.ts"
export { mergeSets } from "./publish.ts"
export { themeDigest } from "./record.ts"
export { type PictureName, picturePath, type ReportPart, reportParts } from "./report-paths.ts"
export { type ReportError, writeReport } from "./report.ts"
export { flowScript, reproduce, type Reproduction, saveFrame } from "./reproduce.ts"
export { readReview, reviewIn, updateReview } from "./review-file.ts"
export { bisect, type BisectOptions } from "./review/bisect.ts"
export { reviewFolder } from "./review/cache.ts"
export { filmBeforeAndAfter } from "./review/film.ts"
export { reviewPairs } from "./review/pairs.ts"
export { pruneCache } from "./review/prune.ts"
export { review, type ReviewObserver, type ReviewOptions } from "./review/review.ts"
export { inTerminal, type ReviewPair } from "./review/sets.ts"
export { findSubject, type Subject } from "./review/subject.ts"
export type { PlaySettings } from "./review/workshop.ts"
export { type ChangedState, chooseSets, diffSets, latestPair, type SetDiff } from "./set-diff.ts"
export { type CaptureSet, manifestPath, type ReadError, readFrame, readSet, readSets } from "./sets.ts"
export {
  indexPath,
  type PairIds,
  type Picture,
  type SetIndex,
  type SetName,
  setPath,
  sharpPath,
  type Site,
  siteFormat,
  sitePath,
  type SiteSet,
  textsPath,
} from "./site-format.ts"
export { findSources, openSources, programSource, type Source, type SourceOptions } from "./source.ts"
export { shortLived } from "./stage.ts"
export { type StillScreenOptions, stillScreen } from "./still.ts"
export { summarize } from "./summary.ts"
export { defaultTheme, readTheme, type Theme } from "./theme.ts"
export {
  decodeReview,
  describeProgress,
  hasBegun,
  progressOf,
  type ReviewEntries,
  reviewName,
  serializeReview,
  verdictKey,
  verdictOf,
} from "./verdicts.ts"
export {
  describeCounts,
  describeDoubt,
  describeGaps,
  describeUntried,
  describeGroup,
  describeKinds,
  describeSet,
  describeSome,
  describeStatus,
  describeUnexpected,
  describeUnreadable,
  plural,
  textChanges,
} from "./wording.ts"
