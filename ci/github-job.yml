# Gates a library's atomics on GitHub Actions. Copy it to .github/workflows/atomics.yml, set the
# repository variable ATOMVERIFY_GIT_URL to a copy of atomverify, and edit the step "Gate".
name: atomics

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 30
    steps:
      - name: Install git
        run: apt-get update -qq && apt-get install -y -qq git ca-certificates

      - uses: actions/checkout@v4

      - name: Build atomverify
        env:
          ATOMVERIFY_GIT_URL: ${{ vars.ATOMVERIFY_GIT_URL }}
        run: |
          git clone --depth 1 "${ATOMVERIFY_GIT_URL:?set this repository variable}" /opt/atomverify
          /opt/atomverify/ci/quickstart list

      # Findings appear as annotations and in the job's summary.
      # To tolerate known ones, add --expect tests/atomics-expected.toml.
      - name: Gate
        run: >-
          /opt/atomverify/build/bin/verify --case 4 --backend omp
          --adapter tests/atomics-adapter.cpp -I include
          --json atomics.json --junit atomics.xml --html atomics.html

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: atomics
          path: |
            atomics.json
            atomics.xml
            atomics.html
