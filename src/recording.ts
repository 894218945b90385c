export type {
  Annotation,
  Clip,
  ExportOptions,
  FooterOptions,
  Pane,
  RenderFileOptions,
  StillOptions,
  WindowOptions,
} from "@drive/render"
export {
  exportRecording,
  exportSideBySide,
  RenderError,
  renderFile,
  renderPng,
  renderSvg,
  requireFfmpeg,
  warmUp,
} from "@drive/render"
export type { Recording } from "@drive/driver"
