# Publishes the static site. In the repository's settings, set Pages' source to "GitHub Actions" first.
name: Publish the static site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - id: pages
        uses: actions/configure-pages@v5
      - run: pip install .
      - run: forecastlab export site --address "$ADDRESS" --live "$LIVE"
        env:
          ADDRESS: ${{ steps.pages.outputs.base_url }}
          LIVE: ${{ vars.FORECASTLAB_LIVE }}
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site
      - id: deployment
        uses: actions/deploy-pages@v4
