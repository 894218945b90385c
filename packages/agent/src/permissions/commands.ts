/** The options that leave a command read-only. Any other, such as one that writes, runs a program or follows links, asks. */
export interface Harmless {
  /** Short options, which may be clustered and followed by digits. */
  readonly letters?: string
  /** Whole options, separated by spaces, which may be followed by `=value`. */
  readonly words?: string
  /** Whether an operand would make it change something, as in `git branch new`. */
  readonly noOperands?: boolean
}

const search =
  "--count --files-with-matches --fixed-strings --ignore-case --invert-match --line-number --only-matching " +
  "--word-regexp --context --after-context --before-context --max-count --color"
const changes =
  "--stat --shortstat --numstat --name-only --name-status --summary --patch --no-patch --unified --word-diff " +
  "--color --no-color --diff-filter --ignore-all-space"
const commits = `${changes} --oneline --graph --decorate --all --reverse --follow --merges --no-merges --first-parent --author --grep --since --until --max-count --abbrev-commit --date`

/** The commands that can be proven to only read. */
export const harmless: ReadonlyMap<string, Harmless> = new Map(
  Object.entries({
    pwd: { letters: "LP" },
    echo: { letters: "neE" },
    ls: { letters: "aAdFghilnoprRsStU", words: "--all --color" },
    cat: { letters: "AbeEnstTv" },
    head: { letters: "cnqv", words: "--lines --bytes" },
    tail: { letters: "cnqv", words: "--lines --bytes" },
    wc: { letters: "clLmw" },
    stat: {},
    du: { letters: "acdhkms", words: "--max-depth" },
    sort: { letters: "bfhknruV" },
    grep: { letters: "ABCcEeFHhIiLlmnoqrsvwx", words: `${search} --include --exclude --exclude-dir --recursive` },
    rg: { letters: "ABCceFgHIilmNnoSsTtuvwx", words: `${search} --files --glob --type --hidden --no-heading` },
    find: {
      words:
        "-name -iname -path -ipath -regex -type -size -empty -mtime -mmin -maxdepth -mindepth -prune -print -print0 -not -and -or -a -o",
    },
    "git status": { letters: "bsu", words: "--short --branch --porcelain --untracked-files --ignored" },
    "git diff": { letters: "bpUw", words: `${changes} --cached --staged --check` },
    "git log": { letters: "npUw", words: commits },
    "git show": { letters: "psUw", words: commits },
    "git blame": { letters: "Lesw" },
    "git ls-files": { letters: "cdmos", words: "--cached --modified --others --exclude-standard" },
    "git rev-parse": { words: "--abbrev-ref --short --show-toplevel --verify" },
    "git branch": { letters: "arv", words: "--all --remotes --list --show-current", noOperands: true },
  }),
)

/** Commands whose prompt warns of what they can do. */
export const dangers: ReadonlyMap<string, string> = new Map(
  Object.entries({
    "deletes or overwrites data": [
      "rm",
      "rmdir",
      "shred",
      "truncate",
      "dd",
      "mkfs",
      "git clean",
      "git reset",
      "git restore",
    ],
    "runs with other privileges": ["sudo", "su", "doas"],
    "changes who may use files": ["chmod", "chown"],
    "ends processes": ["kill", "pkill", "killall", "shutdown", "reboot"],
    "uses the network": ["curl", "wget", "ssh", "scp", "git push"],
  }).flatMap(([danger, names]) => names.map((name) => [name, danger] as const)),
)
