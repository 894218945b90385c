# Captures two revisions of OpenCode in shards, and reports the screens that differ.
name: Catalog

on:
  workflow_dispatch:
    inputs:
      repository:
        description: The repository of OpenCode
        default: anomalyco/opencode
      base:
        description: The revision to compare with
        default: origin/v2
      head:
        description: The revision to review, such as origin/my-branch
        required: true
      themes:
        description: Themes, with spaces between them
        default: opencode

permissions:
  contents: read

jobs:
  capture:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          path: drive
          persist-credentials: false
      - uses: actions/checkout@v4
        with:
          repository: ${{ inputs.repository }}
          path: opencode
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm install --global npm@11
      - run: npm ci
        working-directory: drive
      - name: Capture
        env:
          BASE: ${{ inputs.base }}
          HEAD: ${{ inputs.head }}
          THEMES: ${{ inputs.themes }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          read -ra themes <<< "$THEMES"
          npm --prefix drive run catalog:capture -- --opencode opencode --out shard --shard "$SHARD" \
            "--revision=$BASE" "--revision=$HEAD" "${themes[@]/#/--theme=}"
      # A shard with a failed flow still has its sets, with that flow's last screen.
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard

  report:
    needs: capture
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm install --global npm@11
      - run: npm ci
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: npm run catalog:merge -- shards/* --out captures
      - name: Compare
        env:
          BASE: ${{ inputs.base }}
          HEAD: ${{ inputs.head }}
        # A change, which exits with 1, is what the report is for.
        run: npm run catalog:diff -- --out captures --report captures/report -- "$BASE" "$HEAD" || [ $? -eq 1 ]
      - name: Summarise
        if: ${{ !cancelled() && hashFiles('captures/report/summary.md') != '' }}
        # A run's summary cannot show an artifact's pictures, and is dropped if it is over 1 MiB.
        run: grep -v '^[|!]' captures/report/summary.md | head -c 1000000 >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: catalog
          path: captures
