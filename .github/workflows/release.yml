# Makes the archives and tries each on its own system. For a tag such as v0.2.0, it also drafts a release of them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # Debian 12 sets the oldest glibc that the Linux program runs on.
        include:
          - { system: windows, runner: ubuntu-latest, container: "rust:1-bookworm", targets: x86_64-pc-windows-gnu }
          - { system: linux, runner: ubuntu-latest, container: "rust:1-bookworm", targets: x86_64-unknown-linux-gnu }
          - { system: macos, runner: macos-latest, container: "", targets: aarch64-apple-darwin x86_64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v6
      - if: matrix.system == 'windows'
        run: apt-get update && apt-get install -y --no-install-recommends gcc-mingw-w64-x86-64-win32
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: rustup target add ${{ matrix.targets }}
      - run: packaging/make-archive ${{ matrix.system }}
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.system }}
          path: target/archives/*
          if-no-files-found: error

  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: windows, runner: windows-latest, unpack: 7z x, program: wavewright.exe }
          - { system: linux, runner: ubuntu-latest, unpack: tar xzf, program: wavewright }
          - { system: macos, runner: macos-latest, unpack: tar xzf, program: Wavewright.app/Contents/MacOS/wavewright }
    runs-on: ${{ matrix.runner }}
    env:
      PROGRAM: ${{ matrix.program }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: ${{ matrix.system }}
      - run: ${{ matrix.unpack }} wavewright-*
      - name: Generate and check, with the program and with a copy that stands alone
        run: |
          cd wavewright-*/
          "./$PROGRAM" generate presets/classic.json --out fitted.json --export "../${{ matrix.system }}.json"
          cp "$PROGRAM" ..
          "../$(basename "$PROGRAM")" check fitted.json
      - name: The tag names this version
        if: github.ref_type == 'tag'
        run: test -d "wavewright-${GITHUB_REF_NAME#v}-${{ matrix.system }}"
      - uses: actions/upload-artifact@v6
        with:
          name: export-${{ matrix.system }}
          path: ${{ matrix.system }}.json

  release:
    needs: try
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Every system gives the same waves
        run: cmp linux.json windows.json && cmp linux.json macos.json
      - if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum wavewright-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes wavewright-* SHA256SUMS
