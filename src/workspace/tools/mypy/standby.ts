/** mypy spends most of a run with a warm cache on loading itself, which can be done before the run is asked for. */

import { readOrEmpty } from "../../../base/files.ts";
import { cachedScript } from "../../languages/python/pyright-variables.ts";

/** Loads mypy, waits for its arguments, and then runs mypy's own script. */
const STANDBY = `
import json, os, runpy, site, sys

script, started = sys.argv[1], float(sys.argv[2])
if not getattr(sys.flags, "safe_path", False):
    sys.path[0] = os.path.dirname(os.path.realpath(script))

import mypy.__main__

# Some file systems round a time down by two seconds.
def has_changed(path):
    return not os.path.exists(path) or os.stat(path).st_ctime > started - 2.5


def folders_named_in(listing):
    with open(listing, encoding="utf-8-sig") as file:
        lines = [line.rstrip() for line in file if line.strip() and not line.startswith(("#", "import"))]
    return [os.path.abspath(os.path.join(os.path.dirname(listing), line)) for line in lines]


def is_outdated():
    """Whether a Python that started now would load other code, or look for packages in other folders."""
    users = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    sites = [folder for folder in site.getsitepackages() + users if os.path.isdir(folder) or folder in sys.path]
    if any(map(has_changed, sites)):
        return True
    listings = [os.path.join(folder, name) for folder in sites for name in os.listdir(folder) if name.endswith(".pth")]
    loaded = [getattr(module, "__file__", None) for name, module in sys.modules.items() if name != "__main__"]
    settings = filter(os.path.exists, [os.path.join(sys.prefix, "pyvenv.cfg")])
    return any(map(has_changed, [script, *listings, *filter(None, loaded), *settings])) or any(
        os.path.exists(folder) != (folder in sys.path) for listing in listings for folder in folders_named_in(listing)
    )


request = sys.stdin.readline()
if not request:
    sys.exit()
sys.argv = [script, *json.loads(request)]
# The folder may have been removed and made again meanwhile.
os.chdir(os.environ["PWD"])
try:
    must_restart = is_outdated()
except (OSError, ValueError):
    must_restart = True
if must_restart:
    os.execv(script, sys.argv)
runpy.run_path(script, run_name="__main__")
`;

/** An installer names the Python on the first line, or on the second where its path is long. */
const INTERPRETER = /^#!(?:\/bin\/sh\n'''exec' )?["']?(\/[^\n"']*python[\d.]*)(?:\n|["']? "\$0" "\$@")/;
const ENTRY = /^from mypy\.__main__ import console_entry$/m;

/** Undefined unless `program` is the script that an installer writes. A shim or a wrapper may do anything else. */
export function mypyStandby(program: string): string[] | undefined {
  const script = readOrEmpty(program);
  const python = ENTRY.test(script) ? INTERPRETER.exec(script)?.[1] : undefined;
  return python ? [python, cachedScript("mypy-standby.py", STANDBY), program, String(Date.now() / 1000)] : undefined;
}
