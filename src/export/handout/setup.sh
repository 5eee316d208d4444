#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image.
set -euo pipefail
cd "$(dirname "$0")"

packages=()
commands=()
for name in "${commands[@]}"; do
    command -v "$name" > /dev/null || packages+=("$name")
done
if [ "${#packages[@]}" -gt 0 ]; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${packages[@]}"
fi
if [ -f requirements.txt ]; then
    python3 -m venv /opt/grader-python
    /opt/grader-python/bin/pip install --no-cache-dir -r requirements.txt
fi

# Whatever is still missing fails the build now, and not a student later.
chmod +x grader
PATH=/opt/grader-python/bin:$PATH ./grader autograde .
