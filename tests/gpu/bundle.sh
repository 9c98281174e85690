#!/usr/bin/env bash
# Packs a build for a GPU host that has a CUDA toolkit but none of our other libraries.
#     tests/gpu/bundle.sh BUILD_FOLDER FILE.tar.xz
# There: unpack it, link this checkout's path to it (tests read their data from there), and run any
# program of its bin folder through ./with-libraries.
set -euo pipefail
build=$(realpath "$1")
top=$(mktemp -d)
trap 'rm -rf "$top"' EXIT

mkdir -p "$top"/{bin,lib/warpglass,lib/system,plugins/{platforms,imageformats},fonts}
cp -rL "$build/share" "$top/"
cp -r "$(dirname "$0")/.." "$top/tests"
cp "$build"/bin/* "$top/bin/"
cp "$build"/lib/warpglass/* "$top/lib/warpglass/"
if [[ -e $top/bin/warpglass-window ]]; then
  cp /usr/lib/*/qt6/plugins/platforms/libqoffscreen.so "$top/plugins/platforms/"
  cp /usr/lib/*/qt6/plugins/imageformats/libqsvg.so "$top/plugins/imageformats/"
  fc-list --format '%{file}\n' | grep -E '/(Inter-(Regular|Medium|SemiBold|Bold|Italic)|DejaVuSans)\.' |
    xargs -r -d '\n' cp -t "$top/fonts/"
fi
find "$top"/{bin,lib,plugins} -type f -exec strip {} +

# The C and C++ runtimes stay the host's, since its compiler and driver are built against them.
find "$top"/{bin,lib,plugins} -type f -exec ldd {} + | awk '$2 == "=>" { print $3 }' | sort -u |
  grep -vE '/lib(c|m|dl|rt|pthread|resolv|stdc\+\+|gcc_s)\.so' | xargs -d '\n' cp -t "$top/lib/system/"

cat >"$top/with-libraries" <<'END'
#!/bin/sh
top=$(dirname "$(realpath "$0")")
printf '<fontconfig><dir>%s/fonts</dir><cachedir>%s/fonts/cache</cachedir></fontconfig>\n' "$top" "$top" >"$top/fonts.conf"
LD_LIBRARY_PATH="$top/lib/system${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" QT_PLUGIN_PATH="$top/plugins" \
  QT_QPA_PLATFORM=offscreen FONTCONFIG_FILE="$top/fonts.conf" exec "$@"
END
chmod +x "$top/with-libraries"
XZ_OPT=${XZ_OPT:--1} tar -cJf "$2" -C "$top" .
