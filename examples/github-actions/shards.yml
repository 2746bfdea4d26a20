# Runs the tests on four machines, and judges them, with coverage, on a fifth.
# It expects Mohs to be listed in the project's rokit.toml.
name: Test
on: [push, pull_request]
permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: CompeyDev/setup-rokit@v0.1.2
      # A failing test is for the merge to report.
      - run: mohs --shard ${{ matrix.shard }}/${{ strategy.job-total }} --coverage --json --output shard-${{ matrix.shard }}.json || test $? = 1
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json

  # Make this job the required check. It also runs when a shard has died, and then fails.
  verdict:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: CompeyDev/setup-rokit@v0.1.2
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
      - run: mohs merge shard-*.json --reporter github --min 80
