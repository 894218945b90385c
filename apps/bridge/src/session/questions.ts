import type { QuestionInfo } from "@opencode-ai/sdk/v2/types"
import type { Answers, Question } from "../engine.ts"

/** The dialog does not scroll, so all the previews of one question share this many lines, of this many characters. */
const previewLines = 12
const previewWidth = 68

const noNote = "No note"

const notesTab: QuestionInfo = {
  header: "Notes",
  question: "Add a note to your answer?",
  options: [{ label: noNote, description: "Send the answer as it is" }],
}

function quote(preview: string, budget: number): Array<string> {
  const lines = preview.trimEnd().replaceAll("\t", "  ").split(/\r?\n/)
  const shown =
    lines.length > budget ? [...lines.slice(0, budget - 1), `… ${lines.length - budget + 1} more lines`] : lines
  return shown.map(
    (line) => `│ ${line.length > previewWidth ? `${line.slice(0, previewWidth - 1).toWellFormed()}…` : line}`,
  )
}

function toTab({ question, header, options, multiSelect }: Question): QuestionInfo {
  const budget = Math.max(2, Math.floor(previewLines / options.filter(({ preview }) => preview).length))
  return {
    question,
    header,
    multiple: multiSelect === true,
    options: options.map(({ label, description, preview }) => ({
      label,
      description: [description, ...(preview ? quote(preview, budget) : [])].join("\n"),
    })),
  }
}

/** The tabs of OpenCode's dialog for some questions. */
export const toTabs = (questions: ReadonlyArray<Question>): Array<QuestionInfo> => [
  ...questions.map(toTab),
  ...(process.env.OPENCLAUDE_NO_QUESTION_NOTES === "1" ? [] : [notesTab]),
]

/** Reads what was picked in each tab. */
export function fromTabs(questions: ReadonlyArray<Question>, tabs: ReadonlyArray<ReadonlyArray<string>>): Answers {
  const note = tabs[questions.length]
    ?.filter((text) => text !== noNote)
    .join("\n")
    .trim()
  return { picked: questions.map((_, at) => tabs[at] ?? []), note: note || undefined }
}

/** The answers as the transcript shows them, with the note after the last. */
export const showAnswers = ({ picked, note }: Answers): ReadonlyArray<ReadonlyArray<string>> =>
  picked.map((labels, at) => (note !== undefined && at === picked.length - 1 ? [...labels, `note: ${note}`] : labels))
