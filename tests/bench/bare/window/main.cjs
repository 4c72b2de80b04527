const { app, BrowserWindow } = require('electron')

app.setPath('userData', process.env.CALLSHEET_HOME)
app.whenReady().then(() => new BrowserWindow({ width: 1480, height: 920 }).loadFile(`${__dirname}/index.html`))
