export { groupBy } from "./align.ts"
export { cursorToAnsi, frameToAnsi, lineToAnsi } from "./ansi.ts"
export { backdropShare } from "./backdrop.ts"
export { type Cause, quote, type Shift } from "./causes.ts"
export {
  type Cell,
  decorationText,
  frameCells,
  frameFromCells,
  lineCells,
  lineFromCells,
  sameLine,
  sameStyle,
  type Style,
} from "./cells.ts"
export { contrastRatio, hexColor, hexLevels, shownColors } from "./colors.ts"
export { cursorLook, cursorLooksAgree, type DrawnCell, underCursor, withCursor } from "./cursor.ts"
export {
  type ChangedCells,
  type ChangeKind,
  type Column,
  columnsOf,
  diffFrames,
  type FrameDiff,
  frameLook,
} from "./diff.ts"
export { changeColors, differenceFrame } from "./difference.ts"
export { explainFrames, type Explanation } from "./explain.ts"
export {
  decodeFrame,
  FrameFormatError,
  maxFrameFileLength,
  parseFrameFile,
  parseJsonFile,
  parseLooseJson,
  serializeFrame,
} from "./file.ts"
export { findText, type TextMatch } from "./find.ts"
export type { ChangeMark, FadedText, MarkKind } from "./findings.ts"
export {
  Attribute,
  cursorShapes,
  type CursorStyle,
  type Decoration,
  defaultViewport,
  type Frame,
  type FrameFile,
  frameFormat,
  type Line,
  maxViewport,
  type Rgba,
  type Span,
  underlineStyles,
  type Viewport,
} from "./frame.ts"
export { decorationLayers, decorationShapes, glyphShapes } from "./geometry.ts"
export { type Grapheme, isEmoji, spanGraphemes, textGraphemes } from "./graphemes.ts"
export { type Fading, minContrast } from "./legibility.ts"
export { type Mask, type MaskedCells, type Normalized, normalizeFrame } from "./mask.ts"
export { parseScreen, serializeScreen } from "./screen-file.ts"
export {
  arc,
  cellSize,
  type Layer,
  type Point,
  type Polygon,
  type Rect,
  rect,
  type Shape,
  type Stroke,
} from "./shape.ts"
export { type DiffLine, diffText, formatTextDiff } from "./text-diff.ts"
export { frameText, hasText, lineText } from "./text.ts"
