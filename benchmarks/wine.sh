#!/usr/bin/env bash
# Run the tests on Windows Python under Wine, interpreted and then compiled.
# It needs micromamba, uv, Cython, and Debian's wine, wine64 and gcc-mingw-w64-x86-64-win32.
# Usage: benchmarks/wine.sh FOLDER [interpreted|compiled] [PYTEST OPTIONS]
set -euo pipefail
source=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "$1"
work=$(cd "$1" && pwd)
builds=${2:-interpreted compiled}
shift $(($# < 2 ? $# : 2))
python=$work/python site=$work/python/Lib/site-packages

if [ ! -d "$site/pytest" ]; then
  [ -d "$python" ] || CONDA_OVERRIDE_WIN=10 \
    micromamba create -y -q --platform win-64 -p "$python" -c conda-forge python=3.15
  uv pip install -q --target "$site" --python-version 3.15 --python-platform x86_64-pc-windows-msvc \
    -r "$source/pyproject.toml" --extra test
  # Wine 8 lacks the calls behind these two.
  rm -f "$python/DLLs/_wmi.pyd"
  echo "import _winapi; del _winapi.CopyFile2" >"$site/sitecustomize.py"
fi

export WINEPREFIX=$work/prefix WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=;ucrtbase=n,b"
export WINEPATH="Z:$python;Z:$python/Library/bin"
for build in $builds; do
  package=$work/$build/exactfit
  rm -rf "$package" && mkdir -p "$package"
  (cd "$source" && git ls-files -co --exclude-standard | xargs cp --parents -t "$package")
  if [ "$build" = compiled ]; then
    cd "$package/.."
    grep -rL '^cdef enum' --include='*.pxd' exactfit | sed 's/\.pxd$//' | xargs -P "$(nproc)" -I{} sh -c "
      cython -3 -X boundscheck=False,wraparound=False,cdivision=True,cpow=True -o {}.c {}.py &&
      x86_64-w64-mingw32-gcc -shared -O2 -w -DMS_WIN64 -I'$python/include' {}.c \
        '$python/python315.dll' -o {}.cp315-win_amd64.pyd"
  fi
  cd "$package"
  # Wine needs all three streams on pipes.
  : | PYTHONPATH="Z:$work/$build" wine "$python/python.exe" -m pytest -q "$@" 2>&1 | cat
done
