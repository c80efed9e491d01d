"""Copies every row from one database to another, which may be of the other kind."""

from sqlalchemy import JSON, Connection, MetaData, Table, Text, cast, column, exists, func, insert, select, table

from storage.database import DatabaseError

BATCH = 1000


def _tables(connection: Connection) -> list[Table]:
    """As the database has them, which may be as an earlier release left them. Those that others refer to come first."""
    (schema := MetaData()).reflect(connection)
    return [each for each in schema.sorted_tables if each.name != "alembic_version"]


def _copy_table(source: Connection, target: Connection, original: Table, copy: Table) -> int:
    # JSON goes as text, so that SQL's null stays apart from JSON's.
    as_text = {each.name for each in original.c if isinstance(each.type, JSON)}
    read = select(*(cast(each, Text).label(each.name) if each.name in as_text else each for each in original.c))
    write = insert(table(copy.name, *(column(c.name, None if c.name in as_text else c.type) for c in copy.c)))
    count = 0
    for rows in source.execute(read, execution_options={"yield_per": BATCH}).mappings().partitions(BATCH):
        target.execute(write, [dict(row) for row in rows])
        count += len(rows)
    if target.dialect.name == "postgresql" and (serial := copy.autoincrement_column) is not None:
        target.execute(select(func.setval(func.pg_get_serial_sequence(copy.name, serial.name), func.max(serial))))
    return count


def copy_rows(source: Connection, target: Connection) -> dict[str, int]:
    """Between two databases at the same migration, in the callers' transactions. Counts the rows of each table."""
    originals, copies = {each.name: each for each in _tables(source)}, _tables(target)
    ours = [each for each in copies if each.name in originals]
    if taken := [each.name for each in ours if target.scalar(select(exists().select_from(each)))]:
        raise DatabaseError(f"The target already has data, in {', '.join(taken)}. Copy to a new, empty database.")
    return {each.name: _copy_table(source, target, originals[each.name], each) for each in ours}
