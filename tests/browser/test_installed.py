"""The wheel, installed outside the checkout and run from another folder."""

import subprocess
import sys
import sysconfig
import zipfile

from tests.support.processes import ROOT, AppServer


def test_the_wheel_serves_the_demo_from_any_folder(tmp_path, home, visit):
    def call(*command):
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    call(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path / "dist", ROOT)
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"demur"}

    # It borrows the libraries from here. The checkout stays out of reach, since it is linked by a
    # .pth file, and Python reads none in a folder that was itself added by one.
    venv = tmp_path / "venv"
    call(sys.executable, "-m", "venv", "--without-pip", venv)
    pip = (sys.executable, "-m", "pip", "--python", venv / "bin" / "python")
    call(*pip, "install", "--no-index", "--no-deps", wheel)
    (packages,) = venv.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))

    with AppServer(home, "demo", command=(venv / "bin" / "demur",)) as app:
        tab = visit(f"{app.url}/label")
        tab.press("Open the demo")
        tab.label("1", 1)
