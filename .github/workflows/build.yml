name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, template: linux_release.x86_64 }
          - { os: windows-2025, template: windows_release_x86_64.exe }
          - { os: macos-15 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
        with:
          components: clippy, rustfmt
      - uses: Swatinem/rust-cache@v2
      - name: Get the release template
        if: matrix.template
        working-directory: ${{ runner.temp }}
        env:
          GH_TOKEN: ${{ github.token }}
          TEMPLATE: ${{ matrix.template }}
        run: |
          gh release download 4.6.3-stable --repo godotengine/godot \
            --pattern '*stable_export_templates.tpz' --output templates.zip
          unzip -j templates.zip "templates/$TEMPLATE"
          echo "GODOT_RELEASE_TEMPLATE=$RUNNER_TEMP/$TEMPLATE" >> "$GITHUB_ENV"
      - run: cargo xtask lint
        if: runner.os == 'Linux'
      - run: cargo xtask test

  package:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /home/runner/.cargo/bin/micromamba
      - run: cargo xtask package --all-platforms
      - uses: actions/upload-artifact@v4
        with:
          name: archives
          path: dist/*.zip

  release:
    if: github.ref_type == 'tag'
    needs: [test, package]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: archives
      - run: gh release create "$GITHUB_REF_NAME" ./*.zip --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
