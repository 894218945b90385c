// One file, so that all suites share the captures, the build and the browser.
import "./site/browse.ts"
import "./site/viewer.ts"
import "./site/compare.ts"
import "./site/looks.ts"
import "./site/commands.ts"
