name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup toolchain install 1.70 1.85 1.89 --profile minimal
      - run: for v in 1.70 1.85 1.89; do ln -s "$(rustc +$v --print sysroot)" /tmp/rust-$v; done
      - run: .ci/run

  others:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo lint
      - run: cargo test --workspace
      - run: cargo verify
