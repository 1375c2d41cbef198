"""The JSON that `run` prints. Its keys are a promise: add to them, and never rename one."""

from collections.abc import Sequence

from popzero.model import CaseResult, SolutionResult

FORMAT = 1
Document = dict[str, object]


def run_document(results: Sequence[SolutionResult], profiles: list[Document] | None) -> Document:
    solutions = [
        {
            "problem": result.solution.problem.name,
            "solution": result.solution.name,
            "verdict": result.verdict,
            "expected": result.solution.expected,
            "cases": [_case(case) for case in result.cases],
        }
        for result in results
    ]
    document = {"format": FORMAT, "ok": all(one.ok for one in results), "solutions": solutions}
    return document if profiles is None else document | {"profiles": profiles}


def error_document(message: str) -> Document:
    return {"format": FORMAT, "ok": False, "error": message}


def _case(result: CaseResult) -> Document:
    return {
        "case": result.case,
        "verdict": result.verdict,
        "cpu_s": round(result.cpu_s, 6),
        "wall_s": round(result.wall_s, 6),
        "memory_mib": round(result.memory_mib, 1),
        "memory_is_upper_bound": result.memory_is_bound,
        "message": "; ".join(filter(None, [result.message, result.advice])),
    }
