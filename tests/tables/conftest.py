import re

import pytest

import ilpaper as il


@pytest.fixture
def read(tmp_path):
    def read(content, *columns, **options):
        path = tmp_path / "table"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return il.read_table(path, *columns, **options)

    return read


@pytest.fixture
def refusal(read):
    def refusal(content, *columns, **options):
        with pytest.raises(ValueError) as caught:
            read(content, *columns, **options)
        return str(caught.value)

    return refusal


@pytest.fixture
def follow(read, refusal):
    def follow(content, choice=0, **options):
        """Read a refused table again, with the arguments that its refusal advises."""
        advice = re.findall(r"\(in Python, ([^()]*\])\)", refusal(content, **options))
        return read(content, **options | eval(f"dict({advice[choice]})"))

    return follow
