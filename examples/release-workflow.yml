# Copy this to .github/workflows/ in your model's repository. It needs:
#   - the variables TAMECERT_REPOSITORY (OWNER/NAME of your copy of tamecert) and TAMECERT_COMMIT (the commit to use);
#   - the secret TAMECERT_KEY, holding the text of release.key;
#   - release.pub, plan.json, model.onnx and test.csv in the repository. The rows must have played no part in making the
#     model, and the plan must have been written before they were scored. If it compares with the model in use, add
#     `--champion PATH` to the steps that certify and verify.
name: Certify the model, and release it

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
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
        run: npm ci
      - name: Certify without the key, and stop unless every goal is met
        run: node .tamecert/dist/tamecert.mjs certify model.onnx --test test.csv --plan plan.json --unsigned
      - name: Sign, without reading the model
        env:
          TAMECERT_KEY: ${{ secrets.TAMECERT_KEY }}
        run: node .tamecert/dist/tamecert.mjs sign model.onnx.tamecert.json
      - name: Verify as an auditor would
        run: >-
          node .tamecert/dist/tamecert-check.mjs model.onnx.tamecert.json --key release.pub
          --model model.onnx --test test.csv --plan plan.json
      - name: Write the report
        run: >-
          node .tamecert/dist/tamecert.mjs explain model.onnx.tamecert.json --key release.pub
          --model model.onnx --test test.csv --plan plan.json --out model.tamecert.html
      - name: Attach the files to a draft, and only then publish it
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.ref_name }}
        run: |
          gh release create "$TAG" --draft --verify-tag --generate-notes \
            model.onnx plan.json model.onnx.tamecert.json model.tamecert.html
          gh release edit "$TAG" --draft=false
