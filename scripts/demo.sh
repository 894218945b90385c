#!/bin/sh
# The main job, as a user does it from the shell.
set -eu
drive() { node "$(dirname "$0")/../dist/bin.cjs" "$@"; }
name="demo-$$"

drive start --name "$name" --rows 24
trap 'drive stop --name "$name"' EXIT
drive send --name "$name" \
  --command.llm.queue '{"outputs":[{"type":"text","text":"Hello from a **simulated** model, in a real OpenCode."}]}' \
  --command.ui.submit '{"text":"Say hello"}' \
  --command.ui.waitFor '{"text":"in a real OpenCode.","timeout":30000}' \
  --command.ui.settle >/dev/null
drive send --name "$name" --command.ui.text --command.ui.screenshot '{"name":"demo"}'
