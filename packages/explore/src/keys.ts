import type { Modifiers } from "@drive/driver"
import { encodeKey } from "@drive/terminal"
import * as Result from "effect/Result"

/** A key as a step names it, such as `ctrl+p`, in the two parts that `ui.press` takes. */
export function parseKey(name: string): readonly [key: string, Modifiers] {
  const [, held = "", key = ""] = /^((?:(?:ctrl|shift|alt|meta|super)\+)*)(.*)$/su.exec(name) ?? []
  return [
    key,
    Object.fromEntries(held.split("+").flatMap((each) => (each ? [[each === "alt" ? "meta" : each, true]] : []))),
  ]
}

/** Whether a name is that of a key. */
export const isKey = (name: string): boolean => Result.isSuccess(encodeKey(...parseKey(name)))

/** The keys that a screen names, as in "ctrl+d delete" or "[r] reload". */
export const hintedKeys = (screen: string): Array<string> =>
  Array.from(
    screen.matchAll(/\b(?:ctrl|alt|shift)\+\w+\b(?! \w\b)|(?<=\[)[a-z](?=\])|(?<= {2}|· )[a-z](?=:? [a-z]{3})/g),
    ([key]) => key,
  )
