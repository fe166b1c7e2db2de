name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  # macOS kills a binary whose signature is not valid, and only macOS can tell whether it is.
  signature:
    needs: build
    runs-on: macos-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - name: Verify the macOS binaries
        run: |
          for archive in dist/lspz-darwin-*.tar.gz; do
            folder=$(mktemp -d)
            tar -xzf "$archive" -C "$folder"
            codesign --verify --strict --verbose "$folder/lspz"
          done

  build:
    needs: ci
    runs-on: ubuntu-latest
    env:
      LSPZ_DOWNLOAD_URL: ${{ github.server_url }}/${{ github.repository }}/releases/download/${{ github.ref_name }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: node scripts/setup.mjs && npm run release && npm pack
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: |
            dist/lspz-*
            dist/SHA256SUMS
            dist/install.sh
            dist/Formula
            lspz-*.tgz

  release:
    needs: signature
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - name: Upload the archives
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --generate-notes dist/lspz-* dist/SHA256SUMS dist/install.sh lspz-*.tgz
      - uses: actions/checkout@v4
        with:
          repository: ${{ github.repository_owner }}/homebrew-tap
          token: ${{ secrets.TAP_TOKEN }}
          path: tap
      - name: Update the tap
        working-directory: tap
        run: |
          install -D -m 644 ../dist/Formula/lspz.rb Formula/lspz.rb
          git add Formula/lspz.rb
          git -c user.name="github-actions[bot]" -c user.email="41898282+github-actions[bot]@users.noreply.github.com" \
            commit -m "lspz $GITHUB_REF_NAME"
          git push
