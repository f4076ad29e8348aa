#!/usr/bin/env bash
# Installs Debian's Chromium for the browser's tests, unless there is a browser already. Run as root.
set -euo pipefail

if [ -n "${CHROME_PATH:-}" ] || command -v chromium chromium-browser google-chrome >/dev/null; then
  exit 0
fi
export DEBIAN_FRONTEND=noninteractive
apt-get update -qq
apt-get install -y -qq --no-install-recommends chromium fonts-liberation
