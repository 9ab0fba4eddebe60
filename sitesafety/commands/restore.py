"""Put a backup into an empty data folder or database, SQLite or Postgres alike."""

import argparse
from pathlib import Path

from sitesafety.commands import options
lazy from sitesafety.upkeep.backups import restore


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="FILE", help="that `backup` wrote")
    options.add_data_dir(parser)


def run(arguments: argparse.Namespace) -> int:
    with options.database_of(arguments):
        about = restore(arguments.path)
    print(f"Restored {sum(about['rows'].values()):,} rows and {about['files']:,} files.")
    print("Nothing old is deleted until a system admin resumes that under System → Storage.")
    return 0
