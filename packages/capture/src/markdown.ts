/** Branch names, titles and errors stay text in Markdown. */
export const plain = (text: string): string => text.replace(/[\\`*_[\]<>|&~#!@$]/g, "\\$&").replace(/\s+/g, " ")
