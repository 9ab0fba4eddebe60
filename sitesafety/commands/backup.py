"""Write the database, the pictures and the key to one file. The system may be running."""

import argparse
from pathlib import Path

from sitesafety.commands import options
lazy from sitesafety.upkeep.backups import back_up


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="FILE", help="a new zip")
    options.add_data_dir(parser)


def run(arguments: argparse.Namespace) -> int:
    with options.database_of(arguments):
        about = back_up(arguments.path)
    print(
        f"{arguments.path} holds {sum(about['rows'].values()):,} rows and {about['files']:,} files."
    )
    print("It also holds the key to the cameras' passwords, so keep it as safe as those.")
    return 0
