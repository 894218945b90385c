import * as Effect from "effect/Effect"
import { busy, call, catalogFlow, prompt, running, say } from "./support.ts"

const currency = {
  header: "Currency",
  question: "Which currency do invoices use?",
  options: [
    { label: "Euro", description: "Two decimal places" },
    { label: "Yen", description: "No decimal places" },
  ],
}

const rounding = {
  header: "Rounding",
  question: "When should amounts be rounded?",
  options: [
    { label: "Each line", description: "Before they are added" },
    { label: "Total only", description: "Once, at the end" },
  ],
}

export const question = catalogFlow({
  id: "question-lifecycle",
  title: "Questions for the user",
  tags: ["tool", "question"],
  generations: [1, 2],
  states: {
    "question-input-streaming": { title: "Question streaming", tags: ["streaming"], shows: ["Asking questions", busy] },
    "question-awaiting-form": { title: "Form awaiting an answer", shows: [currency.question, "No decimal places"] },
    "question-review": { title: "Answers in review", shows: [/Currency: Euro/, /Rounding: Each line/] },
    "question-succeeded": { title: "Questions answered", tags: ["success"], shows: "Euros it is", hides: running },
    "question-multiple-choice": { title: "Several choices ticked", shows: ["Which formats", /\[.\] PDF/, /\[ \] CSV/] },
    "question-denied": {
      title: "Question dismissed",
      tags: ["error"],
      shows: "Asked 1 question",
      hides: [...running, "Which formats"],
    },
  },
  run: (flow) =>
    Effect.gen(function* () {
      const { ui, llm, checkpoint } = flow
      const ask = call("question", { questions: [currency, rounding] }, "input")
      yield* prompt(flow, "Add currency support", ask, say("Euros it is, rounded on each line."))
      yield* checkpoint("question-input-streaming")
      yield* llm.release("input")
      yield* checkpoint("question-awaiting-form")
      yield* ui.enter()
      yield* ui.waitFor(rounding.question)
      yield* ui.enter()
      yield* checkpoint("question-review")
      yield* ui.enter()
      yield* checkpoint("question-succeeded")
      const options = [
        { label: "PDF", description: "For customers" },
        { label: "CSV", description: "For accountants" },
      ]
      const formats = { header: "Formats", question: "Which formats should it export?", multiple: true, options }
      yield* prompt(flow, "Add an export", call("question", { questions: [formats] }))
      yield* ui.waitFor("For accountants")
      yield* ui.enter()
      yield* checkpoint("question-multiple-choice")
      yield* ui.press("escape")
      yield* checkpoint("question-denied")
    }),
})
