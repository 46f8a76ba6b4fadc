#!/usr/bin/env bash
# Runs a command where Arm64 programs start under qemu, and find the libraries that unpack.sh has put in $ARM_ROOT.
# Nothing outside the command sees either. It needs Linux 6.7, and user namespaces.
set -euo pipefail

if [[ ${1:-} != --in-namespace ]]; then
  exec unshare --map-root-user --mount "$0" --in-namespace "$@"
fi
shift

# This machine's files win, so only those that are named for the CPU are added.
mount -t overlay -o "lowerdir=/usr:$ARM_ROOT/usr" arm /usr
mount -t binfmt_misc arm /proc/sys/fs/binfmt_misc
# The start of an executable for Arm64.
magic='\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\xb7\x00'
mask='\xff\xff\xff\xff\xff\xff\xff\x00\xff\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff'
# The flags keep a program's name for itself, and let one run from a file that has no name.
echo ":arm64:M::$magic:$mask:${QEMU:-/usr/bin/qemu-aarch64}:PO" >/proc/sys/fs/binfmt_misc/register

# qemu's default has SVE, which is slow to emulate and which Lockstep does not use.
export QEMU_CPU=${QEMU_CPU:-neoverse-n1}
exec "$@"
