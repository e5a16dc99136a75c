"""Values just inside and outside the limits of a numeric parameter."""

import math

from gausslab.scenario.parameters import Count, Real
from gausslab.scenario.scenario import PARAMETERS

NUMERIC = {name: each for name, each in PARAMETERS.items() if isinstance(each, Real | Count)}


def beyond(parameter):
    if isinstance(parameter, Count):
        outside = [parameter.low - 1, parameter.high + 1, parameter.low + 0.5]
    else:
        outside = [math.nextafter(parameter.low, -math.inf), math.nextafter(parameter.high, math.inf)]
    return [*outside, math.nan, math.inf, -math.inf, 10**400]
