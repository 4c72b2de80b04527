appId: app.callsheet.desktop
artifactName: ${name}-${version}-${os}-${arch}.${ext}
directories: { output: dist, buildResources: assets }
files: [out, examples, schemas, assets/icon.png]
# Child processes cannot read an archive: esbuild is a program, and tools' code runs in a process of its own.
asar: false
# The native modules use Node-API, so one binary serves Node and Electron.
npmRebuild: false
publish: null

mac:
  category: public.app-category.developer-tools
  target: [dmg, zip]
win:
  target: [nsis, zip]
nsis: { oneClick: false, allowToChangeInstallationDirectory: true }
linux:
  category: Development
  executableName: callsheet
  target: [AppImage, tar.gz]
