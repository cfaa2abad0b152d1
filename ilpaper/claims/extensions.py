"""The chapters that extend the theory to new settings, and judge no claim of the sources.

The two JSON files beside this module hold the statistics that the chapter on people draws. The
scripts in the repository's `analysis` folder write them.
"""

from ilpaper.claims.claim import Chapter

STRUCTURE = Chapter(
    "notebooks/structure", seen=14, generations=10, chains=50, duration=65, seeds=8, n_x=5
)
PEOPLE = Chapter("notebooks/people", draws=2000, seed=0, summary_file="")
COLLAPSE = Chapter(
    "notebooks/collapse",
    duration=45,
    generations=10,
    pi0=1e-6,
    rho=0.005,
    seeds=5,
    step=0.5,
    width=32,
    language_duration=9.5,
)
CHAPTERS = (STRUCTURE, PEOPLE, COLLAPSE)
