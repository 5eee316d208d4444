"""Classroom 50 runs this in a student's checkout. Each test of the handout is worth one point."""

import datetime
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

BUNDLE = Path(__file__).resolve().parent


def with_libraries(folder: str) -> dict[str, str]:
    """Returns an environment whose Python has what the tests import."""
    requirements = BUNDLE / "grader-tests" / "requirements.txt"
    if not requirements.exists():
        return dict(os.environ)
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([f"{folder}/bin/pip", "install", "--quiet", "-r", requirements], check=True)
    return {**os.environ, "PATH": f"{folder}/bin:{os.environ['PATH']}"}


def check(work: Path) -> dict[str, Any]:
    grader = BUNDLE / "grader"
    grader.chmod(0o755)
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        # It starts in the bundle, so the tests are the teacher's and not the checkout's.
        command = [str(grader), "check", "--json", str(work)]
        ran = subprocess.run(command, cwd=BUNDLE, env=with_libraries(folder), stdout=subprocess.PIPE, check=False)
    if ran.returncode not in (0, 1):
        sys.exit("The grader could not run. This says nothing about your work; tell your teacher.")
    checked: dict[str, Any] = json.loads(ran.stdout)
    return checked


def result_of(checked: dict[str, Any]) -> dict[str, Any]:
    tests = [
        {
            "test-name": f"{problem['id']}: {test['name']}",
            "passed": test["verdict"] == "AC",
            "score": int(test["verdict"] == "AC"),
            "max-score": 1,
            "message": test["message"],
        }
        for problem in checked["problems"]
        for test in problem["tests"]
    ]
    environment = os.environ
    return {
        "schema": "classroom50/result/v1",
        "classroom": environment["CLASSROOM"],
        "assignment": environment["ASSIGNMENT"],
        # The service writes its own values over these two, and over the time.
        "assignment_type": environment.get("ASSIGNMENT_TYPE") or "individual",
        "owner": environment.get("OWNER") or environment.get("USERNAME") or "unknown",
        "submission": environment["SUBMISSION_TAG"],
        "commit": environment["COMMIT_URL"],
        "release": environment["RELEASE_URL"],
        "review": environment.get("REVIEW_URL") or environment["COMMIT_URL"],
        "datetime": datetime.datetime.now(datetime.timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "score": sum(test["score"] for test in tests),
        "max-score": len(tests),
        "tests": tests,
    }


def main() -> None:
    result = Path("result.json")
    notes = Path("release-body.md")
    # A student may have committed either.
    result.unlink(missing_ok=True)
    notes.unlink(missing_ok=True)
    checked = check(Path.cwd())
    # Indented text is a block of code, whatever the program printed. A release's text has a limit.
    text = "".join(f"    {line}\n" for line in checked["text"][:60_000].splitlines())
    if any(problem["verdict"] == "JE" for problem in checked["problems"]):
        sys.exit(f"{text}\nNot graded. This says nothing about your work; tell your teacher.")
    notes.write_text(text, encoding="utf-8")
    result.write_text(json.dumps(result_of(checked), indent=2), encoding="utf-8")


if __name__ == "__main__":
    main()
