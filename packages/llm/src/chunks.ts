/** The offset in `text` that is `count` code points after `from`, or its end. */
export function advance(text: string, from: number, count: number): number {
  if (count >= text.length - from) return text.length
  let at = from
  for (let left = count; left > 0 && at < text.length; left--) at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1
  return at
}

/** `text` in pieces of `size` code points. */
export function* chunksOf(text: string, size: number): Generator<string> {
  for (let start = 0; start < text.length;) {
    const end = advance(text, start, size)
    yield text.slice(start, end)
    start = end
  }
}
