# shellcheck shell=bash
# For ./do: gets the packages that a build needs, from apt or from conda-forge.

# Fails, having said why, if some are missing and cannot be installed.
apt_install() {
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get)
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  # Debian's lists may only be out of date.
  if ! apt-cache show clang-22 &>/dev/null && ! grep -qsx ID=debian /etc/os-release; then
    echo "apt has no LLVM 22 here." >&2
    return 1
  fi
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  if ((EUID == 0)) || sudo -n true 2>/dev/null || { [[ -t 2 ]] && sudo -v; }; then
    echo "Installing ${missing[*]}" >&2
    { "${apt[@]}" update && "${apt[@]}" install -y --no-install-recommends "${missing[@]}"; } </dev/null >&2 && return
  fi
  echo "Some packages are missing. To use Debian's, run as root: apt-get install ${missing[*]}" >&2
  return 1
}

# Prints the user's conda, mamba or micromamba.
conda_client() {
  type -P "${MAMBA_EXE:-micromamba}" || type -P mamba || type -P "${CONDA_EXE:-conda}"
}

# Usage: conda_install FOLDER PACKAGE...
conda_install() {
  local folder=$1 package missing=() action=install client
  shift
  for package; do
    grep -qsxF "$package" "$folder/asked-for" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ! client=$(conda_client); then
    echo "To use conda-forge's packages, which need no root, install micromamba or conda, and put it in PATH." >&2
    return 1
  fi
  [[ -d $folder/conda-meta ]] || action=create
  echo "Installing ${missing[*]} from conda-forge, in $folder" >&2
  "$client" "$action" --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" </dev/null >&2 ||
    return 1
  printf '%s\n' "${missing[@]}" >>"$folder/asked-for"
}
