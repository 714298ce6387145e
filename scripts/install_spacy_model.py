"""Install spaCy's en_core_web_sm into this environment, from conda-forge's build.

`python -m spacy download` needs GitHub, which build machines often cannot reach.
"""

import hashlib
import io
import sysconfig
import tarfile
import urllib.request
import zipfile
from importlib.util import find_spec

import zstandard

NAME = "spacy-model-en_core_web_sm-3.8.0-pyhd8ed1ab_0"
URL = f"https://conda.anaconda.org/conda-forge/noarch/{NAME}.conda"
SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"


def main() -> None:
    """Download, verify and unpack the package, unless it is installed."""
    if find_spec("en_core_web_sm"):
        return
    with urllib.request.urlopen(URL, timeout=300) as response:
        data = response.read()
    if hashlib.sha256(data).hexdigest() != SHA256:
        raise SystemExit(f"{URL} does not have the expected checksum.")
    packed = io.BytesIO(zipfile.ZipFile(io.BytesIO(data)).read(f"pkg-{NAME}.tar.zst"))
    with tarfile.open(fileobj=zstandard.open(packed), mode="r|") as archive:
        for member in archive:
            if member.name.startswith("site-packages/"):
                member.name = member.name.removeprefix("site-packages/")
                archive.extract(member, sysconfig.get_path("purelib"), filter="data")


if __name__ == "__main__":
    main()
