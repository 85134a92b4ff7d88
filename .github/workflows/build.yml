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
          # The oldest Ubuntu on offer, since the library needs the glibc that it is built with.
          - { os: ubuntu-22.04, template: linux_release.x86_64 }
          - { os: windows-2022, template: windows_release_x86_64.exe }
          - { os: macos-14 }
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
      # The tests write the archive, and then test it.
      - run: cargo xtask test
      - uses: actions/upload-artifact@v4
        with:
          name: part-${{ runner.os }}
          path: dist/rust_character.zip

  package:
    needs: test
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - uses: Swatinem/rust-cache@v2
      - uses: actions/download-artifact@v4
        with:
          path: ${{ runner.temp }}/parts
      - name: Add the libraries of Windows and macOS
        run: |
          for system in Windows macOS; do
            unzip "$RUNNER_TEMP/parts/part-$system/rust_character.zip" 'addons/rust_character/bin/*'
          done
      - run: cargo xtask package
      - uses: actions/upload-artifact@v4
        with:
          name: rust_character
          path: dist/rust_character.zip
