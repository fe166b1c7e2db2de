#!/usr/bin/env bash
# Installs what the tests need beyond npm, on Debian 12: rust-analyzer, gopls, clangd, Neovim, and the release checks.
# It is quick when all is there. The tests find the result in the folder below.
set -euo pipefail

tools="${XDG_CACHE_HOME:-$HOME/.cache}/lspz-dev"
debian=(rust-web-analyzer rust-web-src cargo-web gcc g++ clangd-16 ruby qemu-user-static libc6-arm64-cross python3 python3-venv git curl procps)
conda=(gopls=0.20.0 go-nocgo=1.26.3 nvim=0.12.2 actionlint=1.7.12)

if [ "$(dpkg-query -W -f='${db:Status-Status}\n' "${debian[@]}" 2>/dev/null | grep -cx installed)" != "${#debian[@]}" ]; then
  root=()
  [ "$(id -u)" = 0 ] || root=(sudo)
  "${root[@]}" apt-get update -qq
  "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${debian[@]}"
fi

if [ "$(cat "$tools/conda/installed" 2>/dev/null)" != "${conda[*]}" ]; then
  command -v micromamba >/dev/null || { echo "micromamba is needed for ${conda[*]}; install it and run this again" >&2; exit 1; }
  rm -rf "$tools/conda"
  micromamba create -y -q -p "$tools/conda" -c conda-forge "${conda[@]}"
  echo "${conda[*]}" >"$tools/conda/installed"
fi

# One folder for PATH, so that a rustup shim with no component behind it cannot stand in the way.
mkdir -p "$tools/bin" "$tools/rust-src"
ln -sf /usr/bin/{rust-analyzer,cargo,rustc} "$tools"/conda/bin/{go,gopls,nvim,actionlint} "$tools/bin/"
ln -sf /usr/bin/clangd-16 "$tools/bin/clangd"

# Offline, `cargo metadata` fails on the standard library's manifest, so rust-analyzer gets its folders without it.
for folder in /usr/lib/rustlib/src/rust/library/*/; do ln -sfn "${folder%/}" "$tools/rust-src/$(basename "$folder")"; done
