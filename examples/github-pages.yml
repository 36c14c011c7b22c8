# Evaluates a model on every push and pull request, keeps the results of main on the branch
# `results`, and publishes their dashboard on GitHub Pages.
#
# 1. Save this file as .github/workflows/dashboard.yml.
# 2. Set the repository variable REPORTGEN_URL to reportgen's git URL, as git+https://HOST/PATH.git@TAG.
#    The package named reportgen on PyPI is another project.
# 3. Under Settings > Pages, choose GitHub Actions as the source.
# 4. Change MODEL, the Predict step and the gates to your own.
name: Model dashboard

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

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
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install reportgen
        run: pip install "${REPORTGEN_URL:?Set the repository variable REPORTGEN_URL}"
      - name: Predict
        run: python predict.py --output predictions.csv
      - name: Evaluate
        run: |
          # The commit's time orders the runs, whichever of them finishes first.
          time=$(TZ=UTC git log -1 --format=%cd --date=format-local:%Y%m%dT%H%M%S)
          name="$MODEL/$time-$(printf %06d "$GITHUB_RUN_NUMBER")"
          out="$RUNNER_TEMP/evaluation/$name-$GITHUB_RUN_ATTEMPT"
          run=(--run "build-$GITHUB_RUN_NUMBER" --time "$time" --tag "commit=${GITHUB_SHA::7}")

          # The baseline is the last report before this one, and never a comparison.
          baseline=()
          if git fetch origin results; then
            before=$(git ls-tree -z --name-only FETCH_HEAD "$MODEL/" | tr '\0' '\n' |
              LC_ALL=C awk -v own="$name" '$0 < own && !/[.]compare[.]json$/' | tail -n 1)
            if [ -n "$before" ]; then
              git show "FETCH_HEAD:$before" > "$RUNNER_TEMP/before.json"
              baseline=(--baseline "$RUNNER_TEMP/before.json")
            fi
          fi

          # A failed gate gives status 1, and still writes the result and the summary.
          status=0
          reportgen report predictions.csv --name "$MODEL" "${run[@]}" --require "f1_macro>=0.8" \
            -o "$out.json" --summary "$RUNNER_TEMP/summary-1.md" "${baseline[@]}" || status=$?
          if [ "$status" -le 1 ] && [ -f "$RUNNER_TEMP/before.json" ]; then
            reportgen compare "$RUNNER_TEMP/before.json" "$out.json" --name before --name after \
              "${run[@]}" --require "diff.f1_macro>=-0.02" \
              -o "$out.compare.json" --summary "$RUNNER_TEMP/summary-2.md" || status=$?
          fi
          for summary in "$RUNNER_TEMP"/summary-?.md; do
            if [ -f "$summary" ]; then cat "$summary" >> "$GITHUB_STEP_SUMMARY"; fi
          done
          exit "$status"
      - id: upload
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: result
          path: ${{ runner.temp }}/evaluation
          if-no-files-found: error
          overwrite: true

  # Runs after a failed gate too, so that the dashboard shows the failure. It is in no concurrency
  # group: by default a group keeps one waiting job and cancels the others, which would lose results.
  keep:
    needs: evaluate
    if: ${{ !cancelled() && github.event_name == 'push' && needs.evaluate.outputs.saved == 'true' }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v7
        with:
          name: result
          path: ${{ runner.temp }}/evaluation
      - name: Keep the result
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          # If another run pushes first, add the files again on top of its commit.
          for attempt in {1..20}; do
            if git fetch origin results; then
              git switch --detach FETCH_HEAD
            else
              git switch --orphan "results-$attempt"
            fi
            cp -R "$RUNNER_TEMP/evaluation/." .
            git add .
            git diff --cached --quiet || git commit -m "Add the result of build $GITHUB_RUN_NUMBER"
            if git push origin HEAD:refs/heads/results; then exit 0; fi
            sleep $((RANDOM % (attempt + 1)))
          done
          exit 1

  # One at a time. A waiting job may be cancelled by a newer one, which publishes its result too.
  publish:
    needs: keep
    if: ${{ !cancelled() && needs.keep.result == 'success' }}
    runs-on: ubuntu-latest
    concurrency: dashboard-pages
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v6
        with:
          ref: results
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install reportgen
        run: pip install "$REPORTGEN_URL"
      # With the last site at hand, only the new runs are rendered.
      - uses: actions/cache@v5
        with:
          path: ${{ runner.temp }}/public
          key: dashboard-${{ github.run_id }}
          restore-keys: dashboard-
      - name: Build the site
        run: reportgen site . -o "$RUNNER_TEMP/public" --lang en --lang id
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/public
      - id: deploy
        uses: actions/deploy-pages@v5
