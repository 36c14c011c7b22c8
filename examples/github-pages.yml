# Evaluates a model on every push and pull request, keeps the results of main on the branch
# `results`, and publishes their dashboard on GitHub Pages.
#
# 1. Save this file as .github/workflows/dashboard.yml.
# 2. Set the repository variable REPORTGEN_URL to reportgen's git URL, as git+https://HOST/PATH.git@TAG.
#    The package named reportgen on PyPI is another project.
# 3. Under Settings > Pages, choose GitHub Actions as the source.
# 4. Change MODEL, the Predict step and the gate to your own.
name: Model dashboard

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

# One at a time for each branch, so that two runs never push the history at once.
concurrency:
  group: dashboard-${{ github.ref }}

defaults:
  run:
    shell: bash

env:
  MODEL: my-model
  REPORTGEN_URL: ${{ vars.REPORTGEN_URL }}

jobs:
  evaluate:
    runs-on: ubuntu-latest
    outputs:
      saved: ${{ steps.upload.outcome == 'success' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install reportgen
        run: pip install "${REPORTGEN_URL:?Set the repository variable REPORTGEN_URL}"
      - name: Predict
        run: python predict.py --output predictions.csv
      - name: Evaluate
        run: |
          out="$RUNNER_TEMP/evaluation"
          baseline=()
          if git fetch origin results; then
            latest=$(git ls-tree -z --name-only FETCH_HEAD "$MODEL/" | tr '\0' '\n' | tail -n 1)
            if [ -n "$latest" ]; then
              git show "FETCH_HEAD:$latest" > "$RUNNER_TEMP/baseline.json"
              baseline=(--baseline "$RUNNER_TEMP/baseline.json")
            fi
          fi
          # A failed gate gives status 1, and still writes the result and the summary.
          status=0
          reportgen report predictions.csv --require 'f1_macro>=0.8' \
            --name "$MODEL" --run "build-$GITHUB_RUN_NUMBER" --tag "commit=${GITHUB_SHA::7}" \
            -o "$out/$MODEL/$(date -u +%Y%m%dT%H%M%S)-$GITHUB_RUN_ID.json" \
            --summary "$RUNNER_TEMP/summary.md" "${baseline[@]}" || status=$?
          if [ -f "$RUNNER_TEMP/summary.md" ]; then
            cat "$RUNNER_TEMP/summary.md" >> "$GITHUB_STEP_SUMMARY"
          fi
          exit "$status"
      - id: upload
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: result
          path: ${{ runner.temp }}/evaluation
          if-no-files-found: error
          overwrite: true

  # Runs after a failed gate too, so that the dashboard shows the failure.
  publish:
    needs: evaluate
    if: ${{ !cancelled() && github.event_name == 'push' && needs.evaluate.outputs.saved == 'true' }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install reportgen
        run: pip install "$REPORTGEN_URL"
      - name: Open the history
        run: |
          if git fetch origin results; then
            git worktree add -B results "$RUNNER_TEMP/results" FETCH_HEAD
          else
            git worktree add --detach "$RUNNER_TEMP/results"
            git -C "$RUNNER_TEMP/results" switch --orphan results
          fi
      - uses: actions/download-artifact@v4
        with:
          name: result
          path: ${{ runner.temp }}/results
      - name: Keep the result
        run: |
          cd "$RUNNER_TEMP/results"
          git add .
          git diff --cached --quiet || git -c user.name='github-actions[bot]' \
            -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit -m "Add the result of build $GITHUB_RUN_NUMBER"
          git push origin results
      # With the last site at hand, only the new run is rendered.
      - uses: actions/cache@v4
        with:
          path: ${{ runner.temp }}/public
          key: dashboard-${{ github.run_id }}
          restore-keys: dashboard-
      - name: Build the site
        run: reportgen site "$RUNNER_TEMP/results" -o "$RUNNER_TEMP/public" --lang en --lang id
      - uses: actions/upload-pages-artifact@v3
        with:
          path: ${{ runner.temp }}/public
      - id: deploy
        uses: actions/deploy-pages@v4
