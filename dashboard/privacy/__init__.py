"""The printable page that tells a site's people what is watched, kept and seen."""
