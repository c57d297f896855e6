# shellcheck shell=bash
# The set-up that scripts/run, scripts/test and .ci/run share. The caller sets `root` to the repository's folder.
: "${root:?}"
build=$root/build

build_packages=(
  g++ cmake ninja-build ccache pkg-config python3 python3-pip python3-numpy python3-pil
  libeigen3-dev libhwy-dev libassimp-dev libopenexr-dev libspng-dev nlohmann-json3-dev libcli11-dev libfmt-dev
  libdraco-dev libmeshoptimizer-dev
  libpocketsphinx-dev libsphinxbase-dev pocketsphinx-en-us libsndfile1-dev libsamplerate0-dev libsdl2-dev
  libglfw3-dev libimgui-dev libstb-dev libepoxy-dev libegl-dev libegl-mesa0 libglx-mesa0 libgl1-mesa-dri
  libosd-dev libtiff-dev libtinyobjloader-dev zlib1g-dev fonts-inter fonts-font-awesome doctest-dev librapidcheck-dev
)

# install_packages NAME...: installs those that are missing.
install_packages() {
  local name missing=() as_root=()
  for name in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) == installed ]] || missing+=("$name")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# build_targets TARGET...: says nothing when they are up to date. Standard output is left to the program.
build_targets() {
  install_packages "${build_packages[@]}"
  [[ -f $build/build.ninja ]] || cmake -S "$root" --preset release --log-level=WARNING >&2
  ninja -C "$build" -j "$(nproc)" "$@" | sed -uE '/^ninja: (Entering|no work)|Re-checking globbed/d' >&2
}

# Without a downloaded figure, `sinew` says so and shows the arm.
fetch_examples() {
  [[ -f $build/examples/dog.fbx && -z $(find "$root/scripts/examples" -type f -newer "$build/examples/human.fbx") ]] ||
    PYTHONPATH=$root/scripts /usr/bin/python3 -B -m examples downloaded "$build/examples"
}

# install_python_tools REQUIREMENTS: into build/venv.
install_python_tools() {
  install_packages python3-venv
  [[ -x $build/venv/bin/pip ]] || /usr/bin/python3 -m venv "$build/venv"
  "$build/venv/bin/pip" install --quiet --disable-pip-version-check -r "$1"
}

# The packages of slurm-wlm and munge, unpacked into build/slurm. Installing them would start their services.
unpack_slurm() {
  local package
  install_packages libgcrypt20 libhwloc15 libjson-c5 liblua5.1-0 libnuma1 libyaml-0-2
  [[ -d $build/slurm/root ]] && return
  rm -rf "$build/slurm"
  mkdir -p "$build/slurm"
  (cd "$build/slurm" && apt-get download -qq munge libmunge2 slurmctld slurmd slurm-client slurm-wlm-basic-plugins) || return
  for package in "$build"/slurm/*.deb; do dpkg -x "$package" "$build/slurm/part"; done
  mv "$build/slurm/part" "$build/slurm/root"
}
