"""What checking watches needs. Those that exist become due at once."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for name in ("address", "start", "standing"):
        op.add_column("watches", sa.Column(name, sa.JSON))
    for name in ("zone", "chat", "lease"):
        op.add_column("watches", sa.Column(name, sa.Text))
    op.add_column("watches", sa.Column("blocked", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("watches", sa.Column("route", sa.Text, nullable=False, server_default=""))
    op.add_column("watches", sa.Column("due", sa.DateTime, nullable=False, server_default="2000-01-01 00:00:00.000000"))
    op.create_index("ix_watches_chat", "watches", ["chat"])
    op.create_index("ix_watches_due", "watches", ["due"])
    op.create_index("ix_watches_route", "watches", ["route", "due"])
    op.create_table(
        "prices",
        sa.Column("trip", sa.Text, primary_key=True),
        sa.Column("seen", sa.DateTime, primary_key=True),
        sa.Column("cents", sa.BigInteger, nullable=False),
        sa.Column("currency", sa.Text, nullable=False),
        sa.Column("expires", sa.DateTime, nullable=False, index=True),
    )
