import { assistant, markdown, recovery } from "./assistant.ts"
import { commands } from "./commands.ts"
import { diffViewer, editFile, readFile } from "./files.ts"
import { home, palette, pickers } from "./home.ts"
import { patchFileChanges, patchSuccess } from "./patch.ts"
import { question } from "./question.ts"
import { search } from "./search.ts"
import { sessionActions, sessionTabs, viewports } from "./sessions.ts"
import { shell, shellPermission } from "./shell.ts"
import { subagent } from "./subagent.ts"
import { system } from "./system.ts"
import { web } from "./web.ts"

/** OpenCode's flows, in the order in which the catalog shows them. */
export default [
  home,
  assistant,
  markdown,
  patchSuccess,
  patchFileChanges,
  editFile,
  readFile,
  shell,
  shellPermission,
  search,
  web,
  question,
  subagent,
  sessionTabs,
  sessionActions,
  recovery,
  diffViewer,
  palette,
  pickers,
  system,
  viewports,
  commands,
]
