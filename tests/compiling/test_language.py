import pytest

from compiling import language
from compiling.harness import compare

CASES = {name[5:]: thing for name, thing in vars(language).items() if name.startswith("case_")}


@pytest.mark.parametrize("name", CASES)
def test_compiled_code_gives_what_cpython_gives(name):
    assert compare(CASES[name], language.CASES) == []
