#!/bin/sh
# For macOS and Linux. Finds or gets a Python, and leaves the rest to launcher/launch.py.

launcher="$(dirname "$0")/launcher"
case "$(uname -s)" in
  Darwin) private="$HOME/Library/Application Support/gambeson/app" ;;
  *) private="${XDG_DATA_HOME:-$HOME/.local/share}/gambeson/app" ;;
esac

fail() {
  printf '\nGambeson could not start.\n%s\nPress Enter to close this window.\n' "$1"
  read -r _
  exit 2
}

fits() {
  # On a Mac without the developer tools this one only opens a dialog, and with them it is too old.
  [ "$(uname -s)$(command -v "$1")" != Darwin/usr/bin/python3 ] &&
    "$1" -I -S "$launcher/fits.py" </dev/null >/dev/null 2>&1
}

get_python() {
  instead="install Python 3.13 from python.org or your system's packages"
  while read -r system sum url; do
    [ "$system" = "$(uname -s)-$(uname -m)" ] && break
  done <"$launcher/pythons.txt"
  [ -n "$url" ] || fail "There is no Python to download for this computer. Please $instead."

  echo "Getting Python, for Gambeson alone. This happens once."
  arriving="$private/arriving"
  archive="$arriving/python.tar.gz"
  { rm -rf "$arriving" && mkdir -p "$arriving"; } ||
    fail "Python could not be saved. Check that the disk has 300 MB free, and start again."
  if command -v curl >/dev/null; then
    curl --fail --location --progress-bar --output "$archive" "$url"
    result="curl $?"
  elif command -v wget >/dev/null; then
    wget --no-verbose --output-document="$archive" "$url"
    result="wget $?"
  else
    fail "This computer has neither curl nor wget to download with. Please $instead."
  fi
  case "$result" in
    *" 0") ;;
    "curl 23" | "wget 3") fail "Python could not be saved. Check that the disk has 300 MB free, and start again." ;;
    "curl 60" | "wget 5") fail "The download site's certificate was not accepted. Check this computer's date, or $instead." ;;
    *) fail "Python could not be downloaded. Check your internet connection and start again, or $instead." ;;
  esac
  { sha256sum "$archive" || shasum -a 256 "$archive"; } 2>/dev/null | grep -q "$sum" ||
    fail "Python arrived damaged. Start again, or $instead."
  { tar -xzf "$archive" -C "$arriving" && rm -rf "$private/python" && mv "$arriving/python" "$private"; } ||
    fail "Python could not be unpacked. Check that the disk has 300 MB free, and start again."
  rm -rf "$arriving"
  fits "$python" || fail "The Python that was downloaded does not run here. Please $instead."
}

[ -f "$launcher/launch.py" ] || fail "Keep this file in the folder that you downloaded, and start it there."

for python in "$private/python/bin/python3" python3 ""; do
  [ -n "$python" ] && fits "$python" && break
done
if [ -z "$python" ]; then
  python="$private/python/bin/python3"
  get_python
fi
exec "$python" -I "$launcher/launch.py" "$private" "$@"
