name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    container:
      image: swift:6.3-bookworm
      # Some tests make namespaces, and some leave orphans for an init to reap.
      options: --privileged --init
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  packages:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-latest
    # A newer Debian would make the programs need a newer glibc.
    container: swift:6.3-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: scripts/packages build package
      - run: scripts/package && scripts/package --source
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist/
