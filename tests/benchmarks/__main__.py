"""Runs the named benchmarks, or all of them; fails if a target is missed."""

import sys

from threadpoolctl import threadpool_limits

from tests.benchmarks import clicks, features, hand_ins, jobs, kinds, limits, load, painting, site, trees
from tests.benchmarks.measure import Report

BENCHMARKS = {
    job.__name__: job
    for job in (
        trees.curves,
        trees.growth,
        trees.kinds,
        trees.depth_curves,
        trees.forests,
        jobs.job_start,
        jobs.served_depth_curves,
        jobs.served_forests,
        jobs.served_boosting,
        clicks.clicks,
        clicks.sizes,
        clicks.reading,
        kinds.reading_kinds,
        features.features,
        limits.limits,
        painting.painting,
        site.site,
        load.school,
        load.room,
        load.beside_a_forest,
        load.many_sessions,
        hand_ins.survey_answers,
        hand_ins.homework_answers,
    )
}

if __name__ == "__main__":
    report = Report()
    with threadpool_limits(1):
        for name in sys.argv[1:] or BENCHMARKS:
            BENCHMARKS[name](report)
    sys.exit(f"Missed: {'; '.join(report.missed)}" if report.missed else 0)
