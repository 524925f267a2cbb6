"""The name and version of signature files, for every step that opens them."""

from dataome.io.store import Format

SIGNATURE = Format("dataome-signature", 1, "decompose")
