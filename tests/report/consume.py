"""Prints what junitparser makes of a JUnit file, as JSON. Fails if the file's own counts disagree with it."""

import json
import sys

from junitparser import JUnitXml


def main() -> None:
    xml = JUnitXml.fromfile(sys.argv[1])
    stated = [(part.tests, part.failures, part.errors, part.skipped) for part in [xml, *xml]]
    xml.update_statistics()
    counted = [(part.tests, part.failures, part.errors, part.skipped) for part in [xml, *xml]]
    if stated != counted:
        sys.exit(f"the file states {stated}, and holds {counted}")
    tests = [
        {
            "suite": suite.name,
            "name": case.name,
            "result": type(case.result[0]).__name__.lower() if case.result else "passed",
            "message": case.result[0].message if case.result else None,
            "body": case.result[0].text if case.result else case.system_out,
        }
        for suite in xml
        for case in suite
    ]
    json.dump(tests, sys.stdout)


main()
