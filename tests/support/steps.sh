# Runs named checks to the end, whichever of them fail, and counts them. For scripts to source.

passed=0
failed=()

# step COMMAND...: the command stops at its first error.
step() {
  local start=$SECONDS status
  echo "== $*"
  set +e
  (set -e; "$@")
  status=$?
  set -e
  if [ $status = 0 ]; then passed=$((passed + 1)); else failed+=("$*"); fi
  echo "== $*: status $status after $((SECONDS - start)) s"
}

finish() {
  for name in "${failed[@]}"; do echo "FAILED: $name"; done
  echo "$passed passed, ${#failed[@]} failed"
  [ ${#failed[@]} = 0 ]
}
