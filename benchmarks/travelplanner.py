"""Scores TravelPlanner through `farebird chat --json --catalog`: `python -m benchmarks.travelplanner --help`."""

import json
from enum import StrEnum
from pathlib import Path
from statistics import median
from typing import Annotated

import typer

from benchmarks.plan_chat import Json, Sentence, chatting, request
from benchmarks.travelplanner_chatty import told
from benchmarks.travelplanner_rules import Tables, judged, submitted

NOW = "2022-02-01T09:00:00-05:00"
COMMONSENSE_CHECKS = 8


class Split(StrEnum):
    TRAIN = "train"
    VALIDATION = "validation"


def main(
    data: Annotated[Path, typer.Argument(help="The folder with the queries and database/.")],
    split: Split = Split.TRAIN,
    submission: Annotated[Path | None, typer.Option(help="Where to write the plans in the official format.")] = None,
    labels: Annotated[bool, typer.Option(help="Test the planner alone, from the labels and with no model.")] = False,
    chatty: Annotated[bool, typer.Option(help="Tell each training trip over several casual messages.")] = False,
    every: Annotated[int, typer.Option(min=1, help="Run only every nth query.")] = 1,
) -> None:
    """Each query comes from a new user, whose last reply is scored. Failures are listed by number and check."""
    if chatty and split is not Split.TRAIN:
        raise typer.BadParameter("--chatty is written from the labels, which only the training split may be used for.")

    def messages(query: Json) -> list[Sentence]:
        return told(query) if chatty else [request(query) if labels else Sentence(query["query"])]

    lines = (data / f"{split}_queries.jsonl").read_text(encoding="utf-8").splitlines()
    queries, tables = [json.loads(line) for line in lines[::every]], Tables(data / "database")
    with chatting(data / "database", NOW, scripted=labels) as say:
        talks = [[say(f"user {query['idx']}", each) for each in messages(query)] for query in queries]
    replies = [talk[-1] for talk in talks]
    plans = [reply.get("plan") for reply in replies]
    verdicts = [judged(query, plan, tables) for query, plan in zip(queries, plans, strict=True)]
    for query, talk, (sense, hard, strict) in zip(queries, talks, verdicts, strict=True):
        if failed := [name for name, passed in (sense | hard | strict or {"no plan": False}).items() if not passed]:
            print(f"query {query['idx']}: {', '.join(failed)}")
            for sentence, reply in zip(messages(query), talk, strict=True) if chatty else ():
                print(f"  > {sentence.text}\n    {reply['text'].splitlines()[0]}")

    count, applicable = len(queries), sum(1 + sum(map(bool, q["local_constraint"].values())) for q in queries)
    passes = [[bool(checks) and all(checks.values()) for checks in verdict] for verdict in verdicts]
    rates = {
        "delivery": (sum(map(bool, plans)), count),
        "commonsense micro": (sum(sum(sense.values()) for sense, _, _ in verdicts), COMMONSENSE_CHECKS * count),
        "commonsense macro": (sum(sense for sense, _, _ in passes), count),
        "hard micro": (sum(sum(hard.values()) for _, hard, _ in verdicts), applicable),
        "hard macro": (sum(hard for _, hard, _ in passes), count),
        "final pass": (sum(sense and hard for sense, hard, _ in passes), count),
        "final pass, strict": (sum(map(all, passes)), count),
    }
    for name, (passed, out_of) in rates.items():
        print(f"{name:20}{passed / out_of:7.1%}  {passed}/{out_of}")
    seconds = [reply["seconds"] for reply in replies]
    print(f"message to plan: median {median(seconds):.2f} s, slowest {max(seconds):.2f} s")
    if submission:
        entries = (
            {"idx": query["idx"], "query": query["query"], "plan": plan and submitted(plan)}
            for query, plan in zip(queries, plans, strict=True)
        )
        submission.write_text("".join(f"{json.dumps(entry)}\n" for entry in entries), encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
