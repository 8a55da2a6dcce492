"""Units of measure, so that 2 km equals 2,000 metres and 5 km is not 5 miles."""

from typing import NamedTuple


class Unit(NamedTuple):
    dimension: str
    size: float  # for the clock, the hours to add
    system: str = ""  # conversions between systems are rounded


CURRENCY_SIGNS = frozenset({"$", "£", "€", "¥", "₹", "usd", "eur", "gbp"})

_DAY = 86_400
_NAMES = {
    Unit("share", 0.01): "%, percent, per cent, pct, pc, percentage point, percentage points",
    Unit("dollars", 1): "$, dollar*, usd, buck*",
    Unit("dollars", 0.01): "cent*",
    Unit("euros", 1): "€, euro*, eur",
    Unit("yen", 1): "¥, yen, yuan",
    Unit("rupees", 1): "₹, rupee*",
    # A pound is money or weight, and the name alone doesn't say which.
    Unit("mass", 453.59, "imperial"): "£, gbp, quid, pound*, lb*",
    Unit("mass", 28.35, "imperial"): "ounce*, oz",
    Unit("mass", 1e-3): "mg, milligram*",
    Unit("mass", 1): "g, gram*, gramme*",
    Unit("mass", 1e3): "kg, kilo*, kilogram*",
    Unit("mass", 1e6): "tonne*, ton*",
    Unit("length", 1e-9): "nm, nanometre*, nanometer*",
    Unit("length", 1e-3): "mm, millimetre*, millimeter*",
    Unit("length", 1e-2): "cm, centimetre*, centimeter*",
    Unit("length", 1): "m, metre*, meter*",
    Unit("length", 1e3): "km, kilometre*, kilometer*, kph",
    Unit("length", 0.0254, "imperial"): "inch, inches",
    Unit("length", 0.3048, "imperial"): "ft, foot, feet",
    Unit("length", 0.9144, "imperial"): "yard*",
    Unit("length", 1609.344, "imperial"): "mile*, mph",
    Unit("volume", 1e-3): "ml, millilitre*, milliliter*",
    Unit("volume", 1): "l, litre*, liter*",
    Unit("time", 1e-3): "ms, millisecond*",
    Unit("time", 1): "seconds, sec*",
    Unit("time", 60): "minute*, min*",
    Unit("time", 3600): "hour*, hr*, h",
    Unit("time", _DAY): "day*",
    Unit("time", 7 * _DAY): "week*",
    Unit("time", 14 * _DAY): "fortnight*",
    Unit("time", 30.4 * _DAY, "calendar"): "month*",
    Unit("time", 12 * 30.4 * _DAY, "calendar"): "year*, yr*",
    Unit("time", 120 * 30.4 * _DAY, "calendar"): "decade*",
    Unit("time", 1200 * 30.4 * _DAY, "calendar"): "century, centuries",
    Unit("clock", 0): "am, a.m",
    Unit("clock", 12): "pm, p.m",
    Unit("celsius", 1): "° c, degrees c, degrees celsius, degrees centigrade, celsius",
    Unit("fahrenheit", 1): "° f, degrees f, degrees fahrenheit, fahrenheit",
    Unit("voltage", 1): "v, volt*",
    Unit("voltage", 1e-3): "mv, millivolt*",
    Unit("power", 1): "w, watt*",
    Unit("power", 1e3): "kw, kilowatt*",
    Unit("power", 1e6): "mw, megawatt*",
    Unit("energy", 1): "j, joule*",
    Unit("energy", 1e3): "kj, kilojoule*",
    Unit("data", 1e6): "mb, megabyte*",
    Unit("data", 1e9): "gb, gigabyte*",
}

UNITS = {
    name.replace("*", plural): unit
    for unit, names in _NAMES.items()
    for name in names.split(", ")
    for plural in ("", "s")
}
