# Copy to .github/workflows/ in the repository that holds regimes.toml and regimes-store/.
# Set the variable THREE_REGIMES to a pip URL of this suite, pinned to a commit.
name: Model gate

on:
  pull_request:
  schedule:
    - cron: "0 5 * * 1"

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install "$THREE_REGIMES"
        env:
          THREE_REGIMES: ${{ vars.THREE_REGIMES }}

      - name: Replay, with no key
        if: github.event_name == 'pull_request'
        run: regimes run -m "not interp" --junitxml=reports/junit.xml --alluredir=reports/allure

      - name: Ask again, to catch a model that changed behind its name
        if: github.event_name == 'schedule'
        run: regimes run -m "not interp" --record-mode=rewrite --max-cost=25 --alluredir=reports/allure
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}

      - if: always()
        run: cat reports/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: regimes
          path: |
            reports
            regimes-store
