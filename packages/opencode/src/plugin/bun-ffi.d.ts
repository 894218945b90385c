/** The part of Bun's foreign function interface that Drive uses. */
declare module "bun:ffi" {
  export function dlopen<Name extends string>(
    library: string,
    functions: Readonly<Record<Name, { readonly args: ReadonlyArray<string>; readonly returns: string }>>,
  ): { readonly symbols: Readonly<Record<Name, (...args: ReadonlyArray<number>) => number>> }
  export function ptr(bytes: ArrayBufferView): number
}
