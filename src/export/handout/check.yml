# Runs the handout's tests on each push, and puts the result into the job's summary.
name: Check
on: [push, workflow_dispatch]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install what the tests need
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends python3-venv @packages@
          if [ -f grader-tests/requirements.txt ]; then
            /usr/bin/python3 -m venv "$RUNNER_TEMP/python"
            "$RUNNER_TEMP/python/bin/pip" install -r grader-tests/requirements.txt
            echo "$RUNNER_TEMP/python/bin" >> "$GITHUB_PATH"
          fi
      - name: Run the tests
        run: |
          chmod +x grader
          status=0
          COLUMNS=110 ./grader check > "$RUNNER_TEMP/check.txt" 2>&1 || status=$?
          # Indented text is a block of code, whatever the program printed.
          head -c 900000 "$RUNNER_TEMP/check.txt" | sed 's/^/    /' >> "$GITHUB_STEP_SUMMARY"
          exit "$status"
