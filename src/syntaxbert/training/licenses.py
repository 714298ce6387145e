"""The licence ids that the Hub takes in a model card. It refuses a push with any other."""

import difflib

from syntaxbert.core.errors import InputError

LICENSES = """
afl-3.0 agpl-3.0 apache-2.0 artistic-2.0 bigcode-openrail-m bigscience-bloom-rail-1.0
bigscience-openrail-m bsd bsd-2-clause bsd-3-clause bsd-3-clause-clear bsl-1.0 c-uda cc cc0-1.0
cc-by-2.0 cc-by-2.5 cc-by-3.0 cc-by-4.0 cc-by-nc-2.0 cc-by-nc-3.0 cc-by-nc-4.0 cc-by-nc-nd-3.0
cc-by-nc-nd-4.0 cc-by-nc-sa-2.0 cc-by-nc-sa-3.0 cc-by-nc-sa-4.0 cc-by-nd-4.0 cc-by-sa-3.0
cc-by-sa-4.0 cdla-permissive-1.0 cdla-permissive-2.0 cdla-sharing-1.0 creativeml-openrail-m
deepfloyd-if-license ecl-2.0 epl-1.0 epl-2.0 etalab-2.0 eupl-1.1 eupl-1.2 gemma gfdl gpl gpl-2.0
gpl-3.0 isc lgpl lgpl-2.1 lgpl-3.0 lgpl-lr llama2 llama3 llama3.1 llama3.2 llama3.3 llama4
lppl-1.3c mit mpl-2.0 ms-pl ncsa odbl odc-by ofl-1.1 openrail openrail++ osl-3.0 other pddl
postgresql unknown unlicense wtfpl zlib
""".split()


def license_id(name: str) -> str:
    """Return the Hub's id for what `--license` says, in any letter case."""
    wanted = "-".join(name.lower().split())
    if wanted in LICENSES:
        return wanted
    close = difflib.get_close_matches(wanted, LICENSES, 1)
    hint = f"Did you mean {close[0]}?" if close else "Give one such as apache-2.0 or mit."
    raise InputError(
        f'--license "{name}" is no licence id of the Hub. {hint} For one that it lacks, give other.'
    )
