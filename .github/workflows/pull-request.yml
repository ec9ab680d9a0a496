# A short gate. Its seed and size are fixed, so that it turns red for the change under review and not by chance.
name: pull request

on: pull_request

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            target
          key: build-${{ hashFiles('Cargo.lock') }}
      - run: sudo apt-get update && sudo apt-get install -y qemu-user
      - run: cargo run --release --locked -- gate -t 'cranelift/*' -t 'wasmtime/*' --programs 2000 --seed 1
      - if: always() && hashFiles('lockstep-out/summary.md') != ''
        run: cat lockstep-out/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: report
          path: lockstep-out
