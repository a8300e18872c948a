"""One file for each tool that saves rollouts. Add a new one to FORMATS."""

from bioreward._runs.read.formats.base import Format
from bioreward._runs.read.formats.prime_rl import PrimeRl
from bioreward._runs.read.formats.scored_file import ScoredFile
from bioreward._runs.read.formats.trl import Trl
from bioreward._runs.read.formats.verifiers import Verifiers
from bioreward._runs.read.formats.verl import Verl

FORMATS: list[Format] = [Verifiers(), PrimeRl(), ScoredFile(), Verl(), Trl()]
"""The first that fits a row reads it. Any other row is taken to be in our columns."""
