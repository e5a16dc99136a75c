name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A Linux build needs the glibc of the machine that made it, so that machine is an old one.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: packaging/constraints.txt
      - name: Test
        run: python packaging/start.py test
      - name: Build and self-test the single file
        run: python packaging/build.py --onefile
      - name: Build and self-test the folder
        run: python packaging/build.py
      - uses: actions/upload-artifact@v4
        with:
          name: gausslab-${{ matrix.os }}
          path: dist/gausslab-*
          if-no-files-found: error
