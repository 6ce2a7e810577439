# What every page's script starts with. SOURCE_ROOT and BUILD_ROOT are the real folders.
set -euo pipefail
trap 'jobs -p | xargs -r kill' EXIT

# has_flags "PROGRAM [SUBCOMMAND]" FLAG...
has_flags () {
  local - help flag
  set +x
  help=$(eval "$1 --help")
  for flag in "${@:2}"; do
    grep -qE -e "(^|[ [])$flag([] ,=[]|\$)" <<< "$help" || { echo "no $flag" >&2; false; }
  done
}

# Configures, without what is slow to look for, and builds nothing.
configure () {
  meson setup "$(mktemp -d -p .)" "$SOURCE_ROOT" -Dauto_features=disabled "$@"
}

list_tests () {
  meson test -C "$BUILD_ROOT" --no-rebuild --list "$@" | grep ^umber:
}

# tests/templates builds and tests each kind of plugin with Meson.
build_plugin () {
  local name=${PWD##*/}
  mkdir build
  cp "$name.json" build
  # shellcheck disable=SC2046
  cc -shared -fPIC ./*.c -o "build/$name.so" $(pkg-config --cflags --libs umber-1.0) -lm
}

compile_c () {
  # shellcheck disable=SC2046
  cc -x c -fsyntax-only -Werror -include umber-plugin.h "$1" $(pkg-config --cflags umber-1.0)
}

wait_for_server () {
  until umber compile blur.frag --server="$1" > /dev/null; do
    kill -0 $!
    sleep 0.05
  done
}

# Makes a folder with two shaders and a module of SPIR-V, and names it.
corpus () {
  mkdir -p corpus
  cp a.comp.hlsl corpus
  cp blur.hlsl corpus/blur.frag.hlsl
  umber compile a.comp.hlsl -o corpus/b.comp.spv
  echo corpus
}

optimizer () {
  realpath "$(dirname "$(command -v spirv-opt)")/../lib/libSPIRV-Tools-opt.so"
}

# The status with which a benchmark judges its figures, after it has printed them all.
missed_a_bound () {
  [ $? -eq 1 ]
}

# prints PATTERN, in which # is a number
prints () {
  local output
  output=$(cat)
  grep -E "${1//#/[0-9.]+}" <<< "$output"
}

# Each key of the first JSON file is in the second.
has_keys () {
  local key
  python3 -m json.tool "$1" | grep -o '"[^"]*":' | while read -r key; do
    grep -F "${key%:}" "$2"
  done
}
