"""Name what is wrong with this installation, and the fix."""

import argparse
import json

from sitesafety.commands import options
lazy from sitesafety.upkeep.checkups import examine


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each check")
    options.add_data_dir(parser)
    options.add_networks(parser)


def run(arguments: argparse.Namespace) -> int:
    options.set_up_django(arguments)
    is_ill = False
    for name, found, fix in examine():
        text = f"{'WRONG' if fix else 'ok':6}{name:10}{found}" + f"\n{'':6}{'fix':10}{fix}" * bool(
            fix
        )
        line = {"check": name, "ok": not fix, "found": found, "fix": fix}
        print(json.dumps(line) if arguments.json else text, flush=True)
        is_ill |= bool(fix)
    return int(is_ill)
