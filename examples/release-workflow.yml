# Copy this to .github/workflows/ in your model's repository. It needs:
#   - the variables TAMECERT_REPOSITORY (OWNER/NAME of your copy of tamecert) and TAMECERT_COMMIT (the commit to use);
#   - the secret TAMECERT_KEY, holding the text of release.key;
#   - release.pub, model.onnx and test.csv in the repository. The rows must have played no part in making the model.
name: Certify the model

on:
  release:
    types: [published]

permissions:
  contents: write

jobs:
  certify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          lfs: true
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.TAMECERT_REPOSITORY }}
          ref: ${{ vars.TAMECERT_COMMIT }}
          path: .tamecert
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Build tamecert
        working-directory: .tamecert
        run: npm ci && npm run build
      - name: Certify, without the key
        run: node .tamecert/dist/tamecert.mjs certify model.onnx --test test.csv --unsigned
      - name: Sign, without reading the model
        env:
          TAMECERT_KEY: ${{ secrets.TAMECERT_KEY }}
        run: node .tamecert/dist/tamecert.mjs sign model.onnx.tamecert.json
      - name: Verify as an auditor would, and stop unless at most 15% error is guaranteed
        run: >-
          node .tamecert/dist/tamecert-check.mjs model.onnx.tamecert.json --key release.pub
          --model model.onnx --test test.csv --max-loss 0.15
      - name: Attach the certificate and its report
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.event.release.tag_name }}
        run: |
          node .tamecert/dist/tamecert.mjs explain model.onnx.tamecert.json --format html --out model.tamecert.html
          gh release upload "$TAG" model.onnx.tamecert.json model.tamecert.html
