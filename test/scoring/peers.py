"""What scikit-learn, SciPy and anaforatools make of the Anafora files of two annotators.

Standard input has a JSON list of [first file, second file, patient].
"""
import collections
import json
import sys

import anafora
import numpy
import scipy.stats
from anafora import evaluate
from sklearn.metrics import cohen_kappa_score, confusion_matrix

notes = [(anafora.AnaforaData.from_file(a), anafora.AnaforaData.from_file(b), patient) for a, b, patient in json.load(sys.stdin)]


def official(include, name, scores_type):
    total = scores_type()
    for first, second, _ in notes:
        total.update(evaluate.score_data(first, second, include={include}, scores_type=scores_type)[name])
    by_second, by_first = total.correct if isinstance(total.correct, tuple) else (total.correct,) * 2
    return dict(first=total.reference, second=total.predicted, firstMatched=by_first, secondMatched=by_second, f1=total.f1())


def entities(data):
    """Of two with the same type and span, the first counts."""
    return {(each.type, each.spans): each for each in reversed(list(data.annotations)) if isinstance(each, anafora.AnaforaEntity)}


ratings = collections.defaultdict(list)
for first, second, patient in notes:
    theirs = entities(second)
    for key, entity in entities(first).items():
        if key in theirs:
            for name, value in entity.properties.items():
                ratings[f"{entity.type} {name}"].append((value or "", theirs[key].properties[name] or "", patient))


def attribute(rows):
    first, second, _ = numpy.array([row for row in rows if row[0] and row[1]]).T
    values = sorted({*first, *second})
    return dict(
        compared=len(first),
        agreed=int(sum(first == second)),
        undecided=len(rows) - len(first),
        kappa=cohen_kappa_score(first, second) if len(values) > 1 else None,
        confusion=dict(values=values, counts=confusion_matrix(first, second, labels=values).tolist()),
    )


def interval(rows):
    rows = [row for row in rows if row[0] and row[1]]
    values = sorted({value for row in rows for value in row[:2]})
    patients = sorted({patient for _, _, patient in notes})
    tables = numpy.zeros((len(patients), len(values), len(values)))
    for first, second, patient in rows:
        tables[patients.index(patient), values.index(first), values.index(second)] += 1

    def kappa(drawn):
        table = tables[drawn].sum(0) / tables[drawn].sum()
        chance = table.sum(0) @ table.sum(1)
        return (table.trace() - chance) / (1 - chance)

    result = scipy.stats.bootstrap((numpy.arange(len(patients)),), kappa, method="percentile", random_state=1)
    return list(result.confidence_interval)


annotations = [each for first, second, _ in notes for data in (first, second) for each in data.annotations]
kinds = {(each.type, each.properties["Type"]) for each in annotations if each.type in ("TLINK", "ALINK")}
links = {
    f"{kind} {name}": official(
        (kind, "Type", name), (kind, "Type", name), evaluate.TemporalClosureScores if kind == "TLINK" else evaluate.Scores
    )
    for kind, name in kinds
}
links["TLINK null"] = official(("TLINK", "Type"), ("TLINK", "Type"), evaluate.TemporalClosureScores)
types = {each.type for each in annotations if isinstance(each, anafora.AnaforaEntity)}
json.dump(
    dict(
        spans={name: official((name, "<span>"), (name, "<span>"), evaluate.Scores) for name in types},
        attributes={name: attribute(rows) for name, rows in ratings.items()},
        links=links,
        docTimeRelInterval=interval(ratings["EVENT DocTimeRel"]),
    ),
    sys.stdout,
)
