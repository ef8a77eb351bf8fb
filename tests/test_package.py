import subprocess
import sys

import predinf_lite as pi


def test_import_loads_no_plotting_or_widget_code():
    code = "import sys, predinf_lite; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "ipywidgets", "IPython", "pandas"} & set(loaded)


def test_every_public_name_is_documented():
    assert [name for name in pi.__all__ if not getattr(pi, name).__doc__] == []
