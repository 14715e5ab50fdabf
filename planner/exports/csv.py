"""CSV that is safe to open in a spreadsheet."""

import polars as pl


def to_csv(table: pl.DataFrame) -> bytes:
    # A spreadsheet would run a name such as "=1+1" as a formula; an apostrophe keeps it text.
    as_text = pl.col(pl.String).str.replace(r"^([=+\-@])", "'$1")
    return table.with_columns(as_text).write_csv(float_scientific=False).encode()
