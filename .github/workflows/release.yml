# Builds and tests Mohs for the three systems, and for a tag such as v0.1.0 makes a release of the archives.
name: Build and release
on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
permissions:
  contents: read

jobs:
  debian:
    name: Build for Linux and Windows
    runs-on: ubuntu-latest
    container: rust:1-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: scripts/setup windows
      - run: cmake --preset release && cmake --build --preset release --target archive
      - run: cmake --preset windows && cmake --build --preset windows --target archive
        env:
          MOHS_MINGW_ROOT: /github/home/.cache/mohs/mingw
      - run: mkdir archives && cp build/*/mohs-*.zip archives
      - uses: actions/upload-artifact@v4
        with:
          name: debian
          path: archives

  macos:
    name: Build for macOS
    runs-on: macos-14
    steps:
      - uses: actions/checkout@v4
      - run: brew install ninja cli11 fmt nlohmann-json tl-expected tomlplusplus xxhash libyaml pugixml libuv utf8proc
      - run: cmake --preset release -DMOHS_TESTS=OFF -DCMAKE_OSX_DEPLOYMENT_TARGET=14.0
      - run: cmake --build --preset release --target archive
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: build/release/mohs-*.zip

  test:
    name: Run the archive on ${{ matrix.system }}
    needs: [debian, macos]
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux, runner: ubuntu-latest }
          - { system: macos, runner: macos-14 }
          - { system: windows, runner: windows-latest }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: unzip mohs-*-${{ matrix.system }}-*.zip -d installed
      - run: |
          for project in tests/framework tests/sim contracts packages/data examples/wallet; do
            (cd "$project" && "$GITHUB_WORKSPACE/installed/mohs" --coverage --reporter github)
          done

  check:
    name: Run every test and check
    if: ${{ github.ref_type == 'tag' }}
    runs-on: ubuntu-latest
    container: rust:1-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: .ci/run
      - run: scripts/check-release

  release:
    needs: [test, check]
    if: ${{ github.ref_type == 'tag' }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Check that the tag is the version that was built
        run: ls "mohs-${GITHUB_REF_NAME#v}-linux-x86_64.zip"
      - run: scripts/pack-npm . mohs-*.zip
      - run: gh release create "$GITHUB_REF_NAME" mohs-*.zip mohs-*.tgz --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
