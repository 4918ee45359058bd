"""Descriptions of the service's failure and rejection codes."""

import re

_DESCRIPTIONS_BY_CODE = frozendict(
    analysis_failed="the code did not pass static analysis",
    build_failed="the project did not build",
    bundle_invalid="the uploaded result was damaged or incomplete",
    dependency_missing="a dependency was missing",
    fmt_failed="the code did not pass the format check",
    missing_required_file="a required file was missing",
    path_violation="it changed files outside the allowed paths",
    runtime_error="its runtime stopped with an error",
    tests_failed="the tests failed",
    timeout="it ran out of time",
    tree_mismatch="the uploaded files differed from the ones it reported",
)
_CODE_PATTERN = re.compile(r"(?:node (?P<step>\S+): )?(?P<code>[a-z0-9_]+)(?:: (?P<detail>.+))?")


def describe_failure(reason: str | None) -> str | None:
    """Return a clause for `reason`: "code", "code: detail" or "node step: code". Other text is unchanged."""
    match = _CODE_PATTERN.fullmatch(reason or "")
    if not match or match["code"] not in _DESCRIPTIONS_BY_CODE:
        return reason
    description = _DESCRIPTIONS_BY_CODE[match["code"]]
    if match["step"]:
        description += f" in {match['step'].replace('_', ' ')}"
    return f"{description} ({match['detail']})" if match["detail"] else description
