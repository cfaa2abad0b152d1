"""The largest tables that are read. Anything larger is refused before the work starts."""

FILE_BYTES = 200 * 10**6
UNPACKED_BYTES = 10**9  # of a workbook, which is a zip archive
ROWS = 10**6
CELLS = 10**7
ENCODED_COLUMNS = 10_000  # on each side
ENCODED_CELLS = 5 * 10**7  # likewise
ONE_HOT_ITEMS = 5_000


def require(size: int, limit: int, what: str, way_out: str = "Use a part of it.") -> None:
    """Refuse a table that has more than `limit` of `what`."""
    if size > limit:
        raise ValueError(f"The table has {size:,} {what}, and the limit is {limit:,}. {way_out}")
