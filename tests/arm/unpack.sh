#!/usr/bin/env bash
# Unpacks Debian's packages of those names for Arm64, and all that they need, in $ARM_ROOT. It installs nothing.
set -euo pipefail

[[ $(cat "$ARM_ROOT/packages" 2>/dev/null) != "$*" ]] || exit 0
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch"/{lists,archives}/partial "$ARM_ROOT/usr/lib"
touch "$scratch/status"
apt=(apt-get --quiet --quiet -oAPT::Architecture=arm64 -oAPT::Architectures=arm64 -oAPT::Sandbox::User="$(id -un)"
  -oDir::State::Lists="$scratch/lists" -oDir::State::status="$scratch/status" -oDir::Cache="$scratch")
"${apt[@]}" update
"${apt[@]}" install --download-only --no-install-recommends "$@"

ln -sfn usr/lib "$ARM_ROOT/lib"
for package in "$scratch"/archives/*.deb; do
  dpkg-deb --fsys-tarfile "$package" | tar --extract --keep-directory-symlink --no-same-owner --directory "$ARM_ROOT"
done
echo "$*" >"$ARM_ROOT/packages"
