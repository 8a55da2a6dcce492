"""The cached stage, with its folder, its key and its kinds of parameter."""

from tasks.cache.checked_parameters import Alias as Alias
from tasks.cache.checked_parameters import Amount as Amount
from tasks.cache.checked_parameters import Cosines as Cosines
from tasks.cache.checked_parameters import Count as Count
from tasks.cache.checked_parameters import Counts as Counts
from tasks.cache.checked_parameters import Names as Names
from tasks.cache.checked_parameters import OneOf as OneOf
from tasks.cache.checked_parameters import Resolving as Resolving
from tasks.cache.stage import Publisher as Publisher
from tasks.cache.stage import Stage as Stage
from tasks.cache.stage_folder import Facts as Facts
from tasks.cache.stage_folder import StageFolder as StageFolder
