#!/usr/bin/env bash
# Makes the packages, installs each away from the checkout, and runs both programs on glibc 2.17.
# Needs what src/packaging/release.sh needs, and the plain build of tests/run.sh to compare with.
set -euo pipefail
cd "$(dirname "$0")/../.."
source samples/packages.sh
need_packages git python3-venv

echo "== packages"
rm -rf build/packages
src/packaging/release.sh
export MSPROF_PARSE=${MSPROF_PARSE:-$PWD/build/test-plain/msprof-parse}
export PYTHONPATH=$PWD/tests/e2e:$PWD/tests/generators PYTHONDONTWRITEBYTECODE=1
as_root=()
((EUID == 0)) || as_root=(unshare --map-root-user)
/usr/bin/python3 tests/release/test_packages.py
"${as_root[@]}" /usr/bin/python3 tests/release/test_old_hosts.py
