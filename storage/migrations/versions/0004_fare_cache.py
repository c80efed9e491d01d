"""The fare cache, and each source's pace, budget and pauses."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "fare_cache",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("seen", sa.DateTime, nullable=False, index=True),
        sa.Column("answer", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "source_standings",
        sa.Column("source", sa.Text, primary_key=True),
        sa.Column("standing", sa.JSON, nullable=False),
    )
