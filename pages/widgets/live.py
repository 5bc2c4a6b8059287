"""A part of a page that follows a job."""

# Counting takes longer as there is more to count, and the job should not pay for that.
_ROWS_COUNTED_PER_SECOND = 30_000


def seconds_between_counts(rows: int) -> int:
    return 1 + rows // _ROWS_COUNTED_PER_SECOND
