"""The inbox and the outbox, receipts, scenes, and who is let in."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for name, extra in (
        ("inbox", sa.Column("strikes", sa.Integer, nullable=False)),
        ("outbox", sa.Column("user_id", sa.Text, nullable=False, index=True)),
    ):
        op.create_table(
            name,
            sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
            sa.Column("platform", sa.Text, nullable=False),
            sa.Column("lane", sa.Text, nullable=False),
            sa.Column("rank", sa.Integer, nullable=False),
            sa.Column("body", sa.JSON, nullable=False),
            sa.Column("placeholder", sa.Text),
            sa.Column("created", sa.DateTime, nullable=False),
            sa.Column("holder", sa.Text),
            sa.Column("due", sa.DateTime),
            sa.Column("tries", sa.Integer, nullable=False),
            extra,
            sa.Index(f"ix_{name}_lane", "lane", "id"),
            sa.Index(f"ix_{name}_rank", "rank", "id"),
            sqlite_autoincrement=True,
        )
    op.create_table(
        "receipts",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("created", sa.DateTime, nullable=False, index=True),
    )
    op.create_table(
        "scenes",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("user_id", sa.Text, nullable=False, index=True),
        sa.Column("body", sa.JSON, nullable=False),
        sa.Column("created", sa.DateTime, nullable=False, index=True),
    )
    op.create_table(
        "members",
        sa.Column("person", sa.Text, primary_key=True),
        sa.Column("is_owner", sa.Boolean, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
    )
    op.create_table(
        "links",
        sa.Column("person", sa.Text, primary_key=True),
        sa.Column("user_id", sa.Text, nullable=False, index=True),
    )
    op.create_table(
        "codes",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("purpose", sa.Text, nullable=False),
        sa.Column("maker", sa.Text, nullable=False, index=True),
        sa.Column("expires", sa.DateTime, nullable=False),
    )
